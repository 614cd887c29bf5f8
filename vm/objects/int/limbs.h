/* Products and quotients of magnitudes, least significant limb first.
 *
 * For large operands GMP takes scratch memory from malloc, which the VM may not call, and it cannot
 * be interrupted. So it is only given pieces small enough for it to work on the C stack; above that
 * these functions divide and conquer in the VM's heap, and charge before each piece. */
#pragma once
#include <gmp.h>

#include "runtime/value.h"

typedef mp_limb_t Limb;
_Static_assert(GMP_NUMB_BITS == 64, "limbs are 64-bit words");

enum {
    LIMB_BITS = 64,
    /* GMP keeps each scratch block of up to 4,064 limbs on the stack. */
    GMP_MULTIPLY_MAX = 768,
    GMP_DIVIDE_MAX = 512
};

MUST_USE Limb *limbs_new(Vm *vm, int64_t count);

/* The count without leading zeros. */
static inline int64_t limbs_trim(const Limb *limbs, int64_t count)
{
    while (count > 0 && limbs[count - 1] == 0)
        count--;
    return count;
}

/* Shifts left by less than a limb, and returns the bits that leave the top. */
Limb limbs_shift_left(Limb *out, const Limb *limbs, int64_t count, unsigned bits);
void limbs_shift_right(Limb *out, const Limb *limbs, int64_t count, unsigned bits);

/* Writes left_count + right_count limbs. Neither count is zero. */
MUST_USE bool limbs_multiply(Vm *vm, Limb *product, const Limb *left, int64_t left_count,
                             const Limb *right, int64_t right_count);
/* Writes count - divisor_count + 1 limbs of quotient, which must be at least one, and divisor_count
 * of remainder. The divisor's top limb is not zero. */
MUST_USE bool limbs_divide(Vm *vm, Limb *quotient, Limb *remainder, const Limb *dividend,
                           int64_t count, const Limb *divisor, int64_t divisor_count);
