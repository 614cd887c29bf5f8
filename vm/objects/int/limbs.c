#include "objects/int/limbs.h"

#include "runtime/meter.h"

Limb *limbs_new(Vm *vm, int64_t count)
{
    return heap_bytes(vm, array_size(0, count, sizeof(Limb)));
}

Limb limbs_shift_left(Limb *out, const Limb *limbs, int64_t count, unsigned bits)
{
    if (bits > 0)
        return mpn_lshift(out, limbs, count, bits);
    memmove(out, limbs, (size_t)count * sizeof(Limb));
    return 0;
}

void limbs_shift_right(Limb *out, const Limb *limbs, int64_t count, unsigned bits)
{
    if (bits > 0)
        mpn_rshift(out, limbs, count, bits);
    else
        memmove(out, limbs, (size_t)count * sizeof(Limb));
}

typedef struct Factor {
    const Limb *limbs;
    int64_t count;
} Factor;

static bool multiply(Vm *vm, Limb *product, Factor left, Factor right, Limb *scratch);

static Factor part_of(Factor whole, int64_t start, int64_t most)
{
    int64_t rest = whole.count - start;
    return (Factor){ whole.limbs + start, rest < most ? rest : most };
}

/* A long factor, `piece` limbs at a time. */
static bool multiply_in_pieces(Vm *vm, Limb *product, Factor left, Factor right, int64_t piece,
                               Limb *scratch)
{
    mpn_zero(product, right.count);
    for (int64_t at = 0; at < left.count; at += piece) {
        Factor part = part_of(left, at, piece);
        int64_t count = part.count + right.count;
        if (!multiply(vm, scratch, part, right, scratch + count))
            return false;
        mpn_add(product + at, scratch, count, product + at, right.count);
    }
    return true;
}

/* Writes half + 1 limbs. */
static Factor sum_of_halves(Limb *sum, Factor whole, int64_t half)
{
    sum[half] = mpn_add(sum, whole.limbs, half, whole.limbs + half, whole.count - half);
    return (Factor){ sum, half + 1 };
}

/* Karatsuba's three products of half the size. Both factors are longer than `half`. */
static bool multiply_by_halves(Vm *vm, Limb *product, Factor left, Factor right, int64_t half,
                               Limb *scratch)
{
    int64_t count = left.count + right.count;
    int64_t middle_count = 2 * (half + 1);
    Limb *middle = scratch + middle_count, *spare = middle + middle_count;
    if (!meter_charge(vm, cost_of_limbs(2 * count)))
        return false;
    Factor left_sum = sum_of_halves(scratch, left, half);
    bool squaring = left.limbs == right.limbs && left.count == right.count;
    Factor right_sum = squaring ? left_sum : sum_of_halves(scratch + half + 1, right, half);
    if (!multiply(vm, middle, left_sum, right_sum, spare) ||
        !multiply(vm, product, part_of(left, 0, half), part_of(right, 0, half), spare) ||
        !multiply(vm, product + 2 * half, part_of(left, half, half), part_of(right, half, half),
                  spare))
        return false;
    mpn_sub(middle, middle, middle_count, product, 2 * half);
    mpn_sub(middle, middle, middle_count, product + 2 * half, count - 2 * half);
    middle_count = limbs_trim(middle, middle_count);
    if (middle_count > 0)
        mpn_add(product + half, product + half, count - half, middle, middle_count);
    return true;
}

static bool multiply(Vm *vm, Limb *product, Factor left, Factor right, Limb *scratch)
{
    if (left.count < right.count)
        return multiply(vm, product, right, left, scratch);
    if (left.count <= GMP_MULTIPLY_MAX || right.count == 1) {
        if (!meter_charge(vm, cost_of_limb_pairs(left.count, right.count)))
            return false;
        if (right.count == 1)
            product[left.count] = mpn_mul_1(product, left.limbs, left.count, right.limbs[0]);
        else if (left.limbs == right.limbs && left.count == right.count)
            mpn_sqr(product, left.limbs, left.count);
        else
            mpn_mul(product, left.limbs, left.count, right.limbs, right.count);
        return true;
    }
    int64_t half = (left.count + 1) / 2;
    if (right.count > half)
        return multiply_by_halves(vm, product, left, right, half, scratch);
    int64_t piece = right.count > GMP_MULTIPLY_MAX ? right.count : GMP_MULTIPLY_MAX;
    return multiply_in_pieces(vm, product, left, right, piece, scratch);
}

bool limbs_multiply(Vm *vm, Limb *product, const Limb *left, int64_t left_count, const Limb *right,
                    int64_t right_count)
{
    int64_t longer = left_count > right_count ? left_count : right_count;
    int64_t shorter = left_count + right_count - longer;
    Limb *scratch = NULL;
    if (longer > GMP_MULTIPLY_MAX && shorter > 1) {
        /* A level takes twice its longer factor and a few limbs, and the next is half as long. */
        int64_t top = longer < 2 * shorter ? longer : 2 * shorter;
        scratch = limbs_new(vm, 4 * top + 3 * (int64_t)GMP_MULTIPLY_MAX);
        if (!scratch)
            return false;
    }
    return multiply(vm, product, (Factor){ left, left_count }, (Factor){ right, right_count },
                    scratch);
}

/* The step of long division that finds `digits` limbs of quotient (Burnikel and Ziegler). `window`
 * has digits + size limbs, of which the top `size` are less than the divisor; the remainder is left
 * in its lowest `size`. The divisor's top bit is set. */
static bool divide_window(Vm *vm, Limb *quotient, int64_t digits, Limb *window, const Limb *divisor,
                          int64_t size);

/* For fewer digits than the divisor has: guesses from its top limbs, then corrects. */
static bool divide_by_estimate(Vm *vm, Limb *quotient, int64_t digits, Limb *window,
                               const Limb *divisor, int64_t size)
{
    int64_t ignored = size - digits;
    int64_t overflow = 0;
    if (mpn_cmp(window + size, divisor + ignored, digits) == 0) {
        memset(quotient, 0xff, (size_t)digits * sizeof(Limb));
        overflow =
            (int64_t)mpn_add_n(window + ignored, window + ignored, divisor + ignored, digits);
    } else if (!divide_window(vm, quotient, digits, window + ignored, divisor + ignored, digits)) {
        return false;
    }
    Limb *excess = limbs_new(vm, size);
    if (!excess || !limbs_multiply(vm, excess, quotient, digits, divisor, ignored))
        return false;
    overflow -= (int64_t)mpn_sub_n(window, window, excess, size);
    while (overflow < 0) {
        mpn_sub_1(quotient, quotient, digits, 1);
        overflow += (int64_t)mpn_add_n(window, window, divisor, size);
    }
    return true;
}

static bool divide_window(Vm *vm, Limb *quotient, int64_t digits, Limb *window, const Limb *divisor,
                          int64_t size)
{
    if (size <= GMP_DIVIDE_MAX && digits <= GMP_DIVIDE_MAX) {
        Limb found[GMP_DIVIDE_MAX + 1];
        if (!meter_charge(vm, cost_of_limb_pairs(digits + 1, size + 4)))
            return false;
        mpn_tdiv_qr(found, window, 0, window, digits + size, divisor, size);
        mpn_copyi(quotient, found, digits);
        return true;
    }
    if (digits < size)
        return divide_by_estimate(vm, quotient, digits, window, divisor, size);
    int64_t low = digits / 2;
    return divide_window(vm, quotient + low, digits - low, window + low, divisor, size) &&
           divide_window(vm, quotient, low, window, divisor, size);
}

bool limbs_divide(Vm *vm, Limb *quotient, Limb *remainder, const Limb *dividend, int64_t count,
                  const Limb *divisor, int64_t divisor_count)
{
    int64_t digits = count - divisor_count + 1;
    if (count <= GMP_DIVIDE_MAX || divisor_count == 1) {
        if (!meter_charge(vm, cost_of_limb_pairs(digits, divisor_count + 2)))
            return false;
        mpn_tdiv_qr(quotient, remainder, 0, dividend, count, divisor, divisor_count);
        return true;
    }
    if (!meter_charge(vm, cost_of_limbs(count + divisor_count)))
        return false;
    Limb *window = limbs_new(vm, count + 1 + divisor_count);
    if (!window)
        return false;
    Limb *scaled = window + count + 1;
    unsigned shift = (unsigned)__builtin_clzll(divisor[divisor_count - 1]);
    limbs_shift_left(scaled, divisor, divisor_count, shift);
    window[count] = limbs_shift_left(window, dividend, count, shift);
    if (!divide_window(vm, quotient, digits, window, scaled, divisor_count))
        return false;
    limbs_shift_right(remainder, window, divisor_count, shift);
    return true;
}
