/* A double as a whole number times a power of two, and back. */
#pragma once
#include <math.h>

#include "objects/int/small.h"

enum {
    DOUBLE_BITS = 53,
    DOUBLE_EXPONENT_MIN = -1074 /* of the last bit of a subnormal number */
};

typedef struct BinaryFloat {
    uint64_t mantissa;
    int exponent;
} BinaryFloat;

/* The magnitude of a finite number. */
static inline BinaryFloat split_double(double number)
{
    const uint64_t hidden_bit = UINT64_C(1) << (DOUBLE_BITS - 1);
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    int biased = (int)(bits >> (DOUBLE_BITS - 1) & 0x7ff);
    bits &= hidden_bit - 1;
    return biased == 0 ? (BinaryFloat){ bits, DOUBLE_EXPONENT_MIN }
                       : (BinaryFloat){ bits | hidden_bit, DOUBLE_EXPONENT_MIN + biased - 1 };
}

/* mantissa * 2**exponent, with ties to even; infinity if too large. `more` says that the true value
 * is a little larger, and may be set only if the mantissa has more bits than a double. */
static inline double nearest_double(uint64_t mantissa, bool more, int64_t exponent)
{
    int64_t dropped = word_bit_length(mantissa) - DOUBLE_BITS;
    if (exponent + dropped < DOUBLE_EXPONENT_MIN)
        dropped = DOUBLE_EXPONENT_MIN - exponent;
    if (mantissa == 0 || dropped > 64)
        return 0;
    if (dropped > 0) {
        uint64_t half = UINT64_C(1) << (dropped - 1);
        uint64_t kept = mantissa >> (dropped - 1) >> 1;
        mantissa = kept + ((mantissa & half) && (more || (mantissa & (half - 1)) || (kept & 1)));
        exponent += dropped;
    }
    return exponent > 1024 ? INFINITY : ldexp((double)mantissa, (int)exponent);
}
