/* Shifts and bitwise operators, which treat ints as two's complement of endless width. */
#include "objects/int/big.h"

int64_t int_bit_length(Value value)
{
    IntView view;
    int_view(value, &view);
    if (view.count == 0)
        return 0;
    return (view.count - 1) * LIMB_BITS + word_bit_length(view.limbs[view.count - 1]);
}

Value int_shift_left(Vm *vm, Value value, int64_t bits)
{
    if (value == VALUE_ERROR || value == INT_ZERO || bits == 0)
        return value;
    if (is_small_int(value) && bits < LIMB_BITS)
        return int_from_i128(vm, as_small_int(value) * ((__int128)1 << bits));
    IntView view;
    int_view(value, &view);
    int64_t skipped = bits / LIMB_BITS, count = skipped + view.count + 1;
    BigInt *result = big_new(vm, count);
    if (!result)
        return VALUE_ERROR;
    result->limbs[count - 1] =
        limbs_shift_left(result->limbs + skipped, view.limbs, view.count, bits % LIMB_BITS);
    return big_finish(result, count, view.negative);
}

Value int_shift_right(Vm *vm, Value value, int64_t bits)
{
    if (value == VALUE_ERROR)
        return value;
    if (is_small_int(value))
        return from_small_int(as_small_int(value) >> (bits < 63 ? bits : 63));
    IntView view;
    int_view(value, &view);
    int64_t dropped = bits / LIMB_BITS, count = view.count - dropped;
    if (count <= 0)
        return from_small_int(-view.negative);
    BigInt *result = big_new(vm, count + 1);
    if (!result || (view.negative && !meter_charge(vm, cost_of_limbs(dropped))))
        return VALUE_ERROR;
    limbs_shift_right(result->limbs, view.limbs + dropped, count, bits % LIMB_BITS);
    if (view.negative && mpn_scan1(view.limbs, 0) < (uint64_t)bits)
        mpn_add_1(result->limbs, result->limbs, count + 1, 1);
    return big_finish(result, count + 1, view.negative);
}

static inline Limb combine(BinaryOp op, Limb left, Limb right)
{
    return op == BINARY_AND ? left & right : op == BINARY_OR ? left | right : left ^ right;
}

/* Negates a number limb by limb, from the lowest, if `mask` is all ones. */
typedef struct Negator {
    Limb mask;
    bool carry;
} Negator;

static Negator negator_if(bool negative)
{
    return (Negator){ negative ? ~(Limb)0 : 0, negative };
}

static inline Limb negator_next(Negator *negator, Limb limb)
{
    Limb result = (limb ^ negator->mask) + negator->carry;
    negator->carry = negator->carry && result == 0;
    return result;
}

static Value combine_signed(Vm *vm, BinaryOp op, const IntView *longer, const IntView *shorter)
{
    bool negative = combine(op, longer->negative, shorter->negative);
    int64_t count = op == BINARY_AND && !shorter->negative ? shorter->count : longer->count + 1;
    BigInt *result = big_new(vm, count);
    if (!result)
        return VALUE_ERROR;
    Negator left = negator_if(longer->negative), right = negator_if(shorter->negative);
    Negator out = negator_if(negative);
    for (int64_t i = 0; i < count; i++) {
        Limb a = negator_next(&left, i < longer->count ? longer->limbs[i] : 0);
        Limb b = negator_next(&right, i < shorter->count ? shorter->limbs[i] : 0);
        result->limbs[i] = negator_next(&out, combine(op, a, b));
    }
    return big_finish(result, count, negative);
}

static Value combine_magnitudes(Vm *vm, BinaryOp op, const IntView *longer, const IntView *shorter)
{
    int64_t common = shorter->count, count = op == BINARY_AND ? common : longer->count;
    BigInt *result = big_new(vm, count);
    if (!result)
        return VALUE_ERROR;
    if (common > 0) {
        if (op == BINARY_AND)
            mpn_and_n(result->limbs, longer->limbs, shorter->limbs, common);
        else if (op == BINARY_OR)
            mpn_ior_n(result->limbs, longer->limbs, shorter->limbs, common);
        else
            mpn_xor_n(result->limbs, longer->limbs, shorter->limbs, common);
    }
    memcpy(result->limbs + common, longer->limbs + common, (size_t)(count - common) * sizeof(Limb));
    return big_finish(result, count, false);
}

Value int_bitwise(Vm *vm, BinaryOp op, Value left, Value right)
{
    if (is_small_int(left & right))
        return combine(op, left, right) | 1;
    if (either_failed(left, right))
        return VALUE_ERROR;
    IntView a, b;
    int_view(left, &a);
    int_view(right, &b);
    const IntView *longer = a.count >= b.count ? &a : &b, *shorter = longer == &a ? &b : &a;
    if (a.negative || b.negative)
        return combine_signed(vm, op, longer, shorter);
    if (op == BINARY_AND && is_small_int(left | right))
        return from_small_int((int64_t)(a.limbs[0] & b.limbs[0]));
    return combine_magnitudes(vm, op, longer, shorter);
}
