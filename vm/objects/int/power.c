/* Powers, roots and greatest common divisors. */
#include <math.h>

#include "objects/int/big.h"
#include "runtime/runtime.h"

typedef unsigned __int128 DoubleLimb;

static bool bit_at(const IntView *view, int64_t index)
{
    return view->limbs[index / LIMB_BITS] >> (index % LIMB_BITS) & 1;
}

static bool small_power(int64_t base, int64_t exponent, int64_t *result)
{
    for (*result = 1;;) {
        if ((exponent & 1) && __builtin_mul_overflow(*result, base, result))
            return false;
        if ((exponent >>= 1) == 0)
            return true;
        if (__builtin_mul_overflow(base, base, &base))
            return false;
    }
}

Value int_power(Vm *vm, Value base, Value exponent)
{
    if (either_failed(base, exponent))
        return VALUE_ERROR;
    int64_t small;
    if (is_small_int(base & exponent) &&
        small_power(as_small_int(base), as_small_int(exponent), &small))
        return int_from_i64(vm, small);
    if (exponent == INT_ZERO)
        return INT_ONE;
    if (int_bit_length(base) <= 1)
        return int_is_odd(exponent) ? base : int_abs(vm, base);

    /* The factors of two become one shift at the end. */
    IntView view;
    int_view(base, &view);
    int64_t twos = (int64_t)mpn_scan1(view.limbs, 0), shift;
    if (!is_small_int(exponent) || __builtin_mul_overflow(twos, as_small_int(exponent), &shift))
        return vm_stop(vm, CLOCHE_MEMORY_LIMIT);
    if (!meter_charge(vm, cost_of_limbs(view.count)))
        return VALUE_ERROR;
    Value odd = int_shift_right(vm, base, twos), result = odd;
    for (int bit = word_bit_length((uint64_t)as_small_int(exponent)) - 2; bit >= 0; bit--) {
        result = int_multiply(vm, result, result);
        if (as_small_int(exponent) >> bit & 1)
            result = int_multiply(vm, result, odd);
    }
    return int_shift_left(vm, result, shift);
}

/* Residues modulo one limb. For an odd modulus they are kept in Montgomery's form, multiplied by
 * 2**64, which replaces each division with two multiplications. */
typedef struct WordRing {
    Limb modulus;
    Limb inverse; /* of the modulus, modulo 2**64; zero if it is even */
} WordRing;

static inline Limb ring_multiply(WordRing ring, Limb left, Limb right)
{
    DoubleLimb product = (DoubleLimb)left * right;
    if (ring.inverse == 0)
        return (Limb)(product % ring.modulus);
    Limb high = (Limb)(product >> 64);
    Limb cancelled = (Limb)((DoubleLimb)((Limb)product * ring.inverse) * ring.modulus >> 64);
    return high - cancelled + (high < cancelled ? ring.modulus : 0);
}

/* The exponent has `bits` bits, at least one. */
static Limb word_power_modulo(Limb base, const IntView *exponent, int64_t bits, Limb modulus)
{
    WordRing ring = { modulus, 0 };
    if (modulus & 1) {
        ring.inverse = modulus; /* right in three bits, and each round doubles that */
        for (int round = 0; round < 5; round++)
            ring.inverse *= 2 - modulus * ring.inverse;
        base = (Limb)(((DoubleLimb)base << 64) % modulus);
    }
    Limb result = 1; /* stays in plain form, as each product takes one factor of 2**64 away */
    for (int64_t i = 0; i < bits; i++) {
        Limb product = ring_multiply(ring, result, base);
        result = bit_at(exponent, i) ? product : result;
        base = ring_multiply(ring, base, base);
    }
    return result;
}

static Value multiply_modulo(Vm *vm, Value left, Value right, Value modulus)
{
    return meter_charge(vm, COST_CALL) ? int_modulo(vm, int_multiply(vm, left, right), modulus)
                                       : VALUE_ERROR;
}

/* Takes a long exponent four bits at a time. */
static Value big_power_modulo(Vm *vm, Value base, const IntView *exponent, int64_t bits,
                              Value modulus)
{
    int width = bits > 64 ? 4 : 1;
    Value powers[16] = { INT_ONE, base };
    for (int i = 2; i < 1 << width; i++) {
        powers[i] = multiply_modulo(vm, powers[i - 1], base, modulus);
        if (powers[i] == VALUE_ERROR)
            return VALUE_ERROR;
    }
    Value result = INT_ONE;
    for (int64_t at = (bits - 1) / width * width; at >= 0 && result != VALUE_ERROR; at -= width) {
        for (int i = 0; i < width; i++)
            result = multiply_modulo(vm, result, result, modulus);
        Limb digit = exponent->limbs[at / LIMB_BITS] >> (at % LIMB_BITS) & ((1U << width) - 1);
        if (digit != 0)
            result = multiply_modulo(vm, result, powers[digit], modulus);
    }
    return result;
}

/* By the extended Euclidean algorithm. The modulus is positive. */
static Value inverse_modulo(Vm *vm, Value value, Value modulus)
{
    Value rest = value, next_rest = modulus, factor = INT_ONE, next_factor = INT_ZERO;
    while (next_rest != INT_ZERO) {
        Value quotient, remainder;
        if (!meter_charge(vm, COST_CALL) || !int_divmod(vm, rest, next_rest, &quotient, &remainder))
            return VALUE_ERROR;
        Value reduced = int_subtract(vm, factor, int_multiply(vm, quotient, next_factor));
        if (reduced == VALUE_ERROR)
            return VALUE_ERROR;
        rest = next_rest;
        next_rest = remainder;
        factor = next_factor;
        next_factor = reduced;
    }
    if (rest != INT_ONE)
        return vm_raise(vm, EXC_VALUE_ERROR, "base is not invertible for the given modulus");
    return int_modulo(vm, factor, modulus);
}

Value int_power_modulo(Vm *vm, Value base, Value exponent, Value modulus)
{
    if (either_failed(base, exponent) || modulus == VALUE_ERROR)
        return VALUE_ERROR;
    if (modulus == INT_ZERO)
        return vm_raise(vm, EXC_VALUE_ERROR, "pow() 3rd argument cannot be 0");
    if (exponent == INT_ZERO || int_bit_length(modulus) == 1)
        return int_modulo(vm, INT_ONE, modulus);
    Value size = int_abs(vm, modulus);
    base = int_modulo(vm, base, size);
    if (base != VALUE_ERROR && int_sign(exponent) < 0)
        base = inverse_modulo(vm, base, size);
    int64_t bits = int_bit_length(exponent);
    if (base == VALUE_ERROR || !meter_charge(vm, cost_of_items(bits)))
        return VALUE_ERROR;

    IntView b, e, m;
    int_view(base, &b);
    int_view(exponent, &e);
    int_view(modulus, &m);
    Value result = m.count == 1
                       ? int_from_u64(vm, word_power_modulo(b.limbs[0], &e, bits, m.limbs[0]))
                       : big_power_modulo(vm, base, &e, bits, size);
    return m.negative ? int_modulo(vm, result, modulus) : result;
}

/* Both have more than one limb and at most GMP_DIVIDE_MAX. */
static Value gcd_by_gmp(Vm *vm, Value left, Value right)
{
    /* GMP wants odd operands, the larger first, and overwrites them. */
    Limb copies[2][GMP_DIVIDE_MAX + 1];
    int64_t counts[2], twos = INT64_MAX;
    for (int i = 0; i < 2; i++) {
        IntView view;
        int_view(i ? right : left, &view);
        int64_t zeros = (int64_t)mpn_scan1(view.limbs, 0), skipped = zeros / LIMB_BITS;
        limbs_shift_right(copies[i], view.limbs + skipped, view.count - skipped, zeros % LIMB_BITS);
        counts[i] = limbs_trim(copies[i], view.count - skipped);
        twos = zeros < twos ? zeros : twos;
    }
    int large = counts[0] != counts[1] ? counts[1] > counts[0]
                                       : mpn_cmp(copies[1], copies[0], counts[0]) > 0;
    BigInt *gcd = big_new(vm, counts[!large]);
    if (!gcd || !meter_charge(vm, cost_of_limb_pairs(counts[0] + 64, 4 * counts[1])))
        return VALUE_ERROR;
    int64_t count =
        mpn_gcd(gcd->limbs, copies[large], counts[large], copies[!large], counts[!large]);
    return int_shift_left(vm, big_finish(gcd, count, false), twos);
}

static Value linear_combination(Vm *vm, int64_t p, Value left, int64_t q, Value right)
{
    Value first = int_multiply(vm, from_small_int(p), left);
    return first == VALUE_ERROR ? first
                                : int_add(vm, first, int_multiply(vm, from_small_int(q), right));
}

/* Makes Euclid's steps for as long as the leading bits decide them (Lehmer), or else one full step.
 * *large >= *small > 0 before and after, unless *small becomes zero. */
static bool reduce_pair(Vm *vm, Value *large, Value *small)
{
    int64_t hidden = int_bit_length(*large) - 60;
    Value top_large = int_shift_right(vm, *large, hidden);
    Value top_small = int_shift_right(vm, *small, hidden);
    if (either_failed(top_large, top_small))
        return false;
    int64_t x = as_small_int(top_large), y = as_small_int(top_small);
    int64_t a = 1, b = 0, c = 0, d = 1;
    while (y + c != 0 && y + d != 0 && (x + a) / (y + c) == (x + b) / (y + d)) {
        int64_t quotient = (x + a) / (y + c);
        int64_t next_c = a - quotient * c, next_d = b - quotient * d, next_y = x - quotient * y;
        a = c, b = d, x = y;
        c = next_c, d = next_d, y = next_y;
    }
    Value next_large = b == 0 ? *small : linear_combination(vm, a, *large, b, *small);
    if (next_large == VALUE_ERROR)
        return false;
    *small = b == 0 ? int_modulo(vm, *large, *small) : linear_combination(vm, c, *large, d, *small);
    *large = next_large;
    return *small != VALUE_ERROR;
}

Value int_gcd(Vm *vm, Value left, Value right)
{
    left = int_abs(vm, left);
    right = left == VALUE_ERROR ? left : int_abs(vm, right);
    if (right == VALUE_ERROR)
        return VALUE_ERROR;
    bool in_order = int_compare(left, right) >= 0;
    Value large = in_order ? left : right, small = in_order ? right : left;
    for (;;) {
        IntView a, b;
        int_view(large, &a);
        int_view(small, &b);
        if (b.count == 0)
            return large;
        if (b.count == 1)
            return meter_charge(vm, cost_of_limbs(a.count))
                       ? int_from_u64(vm, mpn_gcd_1(a.limbs, a.count, b.limbs[0]))
                       : VALUE_ERROR;
        if (a.count <= GMP_DIVIDE_MAX)
            return gcd_by_gmp(vm, large, small);
        if (!reduce_pair(vm, &large, &small))
            return VALUE_ERROR;
    }
}

Value int_square_root(Vm *vm, Value value)
{
    if (value == VALUE_ERROR)
        return value;
    if (is_small_int(value)) {
        int64_t number = as_small_int(value), root = (int64_t)sqrt((double)number);
        return from_small_int(root - (root * root > number));
    }
    /* The root of the upper half is good to half the bits; one Newton step gives the rest, and
     * errs upwards by at most one. */
    int64_t missing = (int_bit_length(value) - 1) / 4 - 1;
    Value guess =
        int_shift_left(vm, int_square_root(vm, int_shift_right(vm, value, 2 * missing)), missing);
    Value root = int_shift_right(vm, int_add(vm, guess, int_floor_divide(vm, value, guess)), 1);
    Value square = int_multiply(vm, root, root);
    if (square == VALUE_ERROR)
        return VALUE_ERROR;
    return int_compare(square, value) > 0 ? int_subtract(vm, root, INT_ONE) : root;
}
