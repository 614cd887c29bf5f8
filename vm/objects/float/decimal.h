/* Exact conversions between doubles and decimal digits. All take bounded time and no heap. */
#pragma once
#include <stdint.h>

enum {
    /* No double, and no point halfway between two, has more significant digits. */
    DECIMAL_DIGITS_MAX = 768
};

/* The magnitude 0.DIGITS * 10**point, with no zero at either end of the digits. Zero has no digits
 * and a point of 1. */
typedef struct Decimal {
    int count;
    int64_t point;
    char digits[DECIMAL_DIGITS_MAX + 32];
} Decimal;

/* Each `number` is finite, and its sign is ignored. Ties round to even. */
/* The fewest digits that read back as the number; of those, the nearest. */
void decimal_shortest(Decimal *out, double number);
/* Rounded to `places` after the point; negative means before it. */
void decimal_fixed(Decimal *out, double number, int64_t places);
/* Rounded to `count` digits, at least one. */
void decimal_significant(Decimal *out, double number, int64_t count);
/* The nearest double. Trailing zeros are allowed. Uses the room after the digits. */
double decimal_to_double(Decimal *decimal);
