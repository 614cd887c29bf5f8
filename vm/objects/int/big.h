/* How ints are stored, for the files that work on their limbs. */
#pragma once
#include "objects/int/arithmetic.h"
#include "objects/int/limbs.h"
#include "objects/int/small.h"
#include "runtime/meter.h"

/* An exact int beyond 63 bits, or an instance of a subclass. */
typedef struct BigInt {
    Object head;
    int64_t signed_count; /* of limbs, with the number's sign */
    Limb limbs[];         /* the magnitude, with no leading zero */
} BigInt;

/* Any int as a sign and a magnitude. It may point into itself, so it must not be copied. */
typedef struct IntView {
    const Limb *limbs; /* limbs[0] can be read even when the count is zero */
    int64_t count;
    bool negative;
    Limb only_limb;
} IntView;

static inline void int_view(Value value, IntView *view)
{
    int64_t number = is_small_int(value) ? as_small_int(value) : value == VALUE_TRUE;
    const BigInt *big = is_object(value) ? (const BigInt *)as_object(value) : NULL;
    view->only_limb = word_magnitude(number);
    view->count = big ? (int64_t)word_magnitude(big->signed_count) : number != 0;
    view->negative = (big ? big->signed_count : number) < 0;
    view->limbs = big && view->count > 0 ? big->limbs : &view->only_limb;
}

/* Room for a result, with one pass over it paid for. */
MUST_USE static inline BigInt *big_new(Vm *vm, int64_t count)
{
    BigInt *big = heap_leaf(vm, TYPE_INT, array_size(sizeof *big, count, sizeof(Limb)));
    return big && meter_charge(vm, cost_of_limbs(count)) ? big : NULL;
}

/* The int that the first `count` limbs make, leading zeros and all. */
static inline Value big_finish(BigInt *big, int64_t count, bool negative)
{
    count = limbs_trim(big->limbs, count);
    if (count == 0)
        return INT_ZERO;
    if (count == 1 && big->limbs[0] <= (Limb)SMALL_INT_MAX + negative)
        return from_small_int(negative ? -(int64_t)big->limbs[0] : (int64_t)big->limbs[0]);
    big->signed_count = negative ? -count : count;
    return from_object(big);
}

/* For fast paths on results just beyond a word: false unless the magnitude is below 2**127. */
static inline bool int_fits_wide(Value value, __int128 *number)
{
    if (is_small_int(value)) {
        *number = as_small_int(value);
        return true;
    }
    if (!is_exact(value, TYPE_INT))
        return false;
    const BigInt *big = (const BigInt *)as_object(value);
    uint64_t count = word_magnitude(big->signed_count);
    Limb high = count == 2 ? big->limbs[1] : 0;
    if (count > 2 || high > INT64_MAX)
        return false;
    __int128 magnitude = (__int128)high << 64 | big->limbs[0];
    *number = big->signed_count < 0 ? -magnitude : magnitude;
    return true;
}

MUST_USE Value int_from_limbs(Vm *vm, const Limb *limbs, int64_t count, bool negative);

static inline int view_compare_magnitudes(const IntView *left, const IntView *right)
{
    if (left->count != right->count)
        return left->count < right->count ? -1 : 1;
    return mpn_cmp(left->limbs, right->limbs, left->count);
}

static inline bool either_failed(Value left, Value right)
{
    return left == VALUE_ERROR || right == VALUE_ERROR;
}
