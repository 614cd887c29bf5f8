/* Arithmetic on immediate numbers. Each gives false, having done nothing, for any other operands
 * and for any result that is not immediate. */
#pragma once
#include "objects/float.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE bool both_small_ints(Value left, Value right)
{
    return is_small_int(left & right);
}

ALWAYS_INLINE bool both_small_floats(Value left, Value right)
{
    return (((left ^ 2) | (right ^ 2)) & 3) == 0;
}

/* For operands that are not both ints. */
ALWAYS_INLINE bool as_doubles(Value left, Value right, double *a, double *b)
{
    if (LIKELY(both_small_floats(left, right))) {
        *a = as_small_float(left);
        *b = as_small_float(right);
        return true;
    }
    if ((left & 3) == 0 || (right & 3) == 0)
        return false;
    *a = is_small_int(left) ? (double)as_small_int(left) : as_small_float(left);
    *b = is_small_int(right) ? (double)as_small_int(right) : as_small_float(right);
    return true;
}

ALWAYS_INLINE bool quick_ADD(Value left, Value right, Value *result)
{
    double a, b;
    if (LIKELY(both_small_ints(left, right)))
        return !__builtin_add_overflow((int64_t)left, (int64_t)right - 1, (int64_t *)result);
    return as_doubles(left, right, &a, &b) && try_small_float(a + b, result);
}

ALWAYS_INLINE bool quick_SUBTRACT(Value left, Value right, Value *result)
{
    double a, b;
    if (LIKELY(both_small_ints(left, right)))
        return !__builtin_sub_overflow((int64_t)left, (int64_t)right - 1, (int64_t *)result);
    return as_doubles(left, right, &a, &b) && try_small_float(a - b, result);
}

ALWAYS_INLINE bool quick_MULTIPLY(Value left, Value right, Value *result)
{
    double a, b;
    if (LIKELY(both_small_ints(left, right))) {
        int64_t twice;
        if (__builtin_mul_overflow(as_small_int(left), (int64_t)right - 1, &twice))
            return false;
        *result = (Value)twice + 1;
        return true;
    }
    return as_doubles(left, right, &a, &b) && try_small_float(a * b, result);
}

ALWAYS_INLINE bool is_exact_as_double(Value integer)
{
    return (uint64_t)as_small_int(integer) + (UINT64_C(1) << 53) <= UINT64_C(1) << 54;
}

ALWAYS_INLINE bool quick_TRUE_DIVIDE(Value left, Value right, Value *result)
{
    double a, b;
    if (both_small_ints(left, right) && !(is_exact_as_double(left) && is_exact_as_double(right)))
        return false;
    return as_doubles(left, right, &a, &b) && b != 0 && try_small_float(a / b, result);
}

/* An immediate or boxed float, or an int that a double holds exactly. */
ALWAYS_INLINE bool as_exact_double(Value value, double *number)
{
    if (is_small_int(value)) {
        *number = (double)as_small_int(value);
        return is_exact_as_double(value);
    }
    if (!is_exact_float(value))
        return false;
    *number = as_double(value);
    return true;
}

/* Only a positive divisor is quick. */
ALWAYS_INLINE bool quick_FLOOR_DIVIDE(Value left, Value right, Value *result)
{
    if (UNLIKELY(!both_small_ints(left, right) || (int64_t)right <= 1))
        return false;
    int64_t dividend = as_small_int(left), divisor = as_small_int(right);
    *result = from_small_int(dividend / divisor + (dividend % divisor >> 63));
    return true;
}

ALWAYS_INLINE bool quick_MODULO(Value left, Value right, Value *result)
{
    if (UNLIKELY(!both_small_ints(left, right) || (int64_t)right <= 1))
        return false;
    int64_t divisor = as_small_int(right), remainder = as_small_int(left) % divisor;
    *result = from_small_int(remainder + (divisor & (remainder >> 63)));
    return true;
}

ALWAYS_INLINE bool quick_SHIFT_LEFT(Value left, Value right, Value *result)
{
    uint64_t count = (uint64_t)as_small_int(right);
    if (UNLIKELY(!both_small_ints(left, right) || count > 62))
        return false;
    *result = ((left - 1) << count) + 1;
    return (int64_t)(*result - 1) >> count == (int64_t)(left - 1);
}

ALWAYS_INLINE bool quick_SHIFT_RIGHT(Value left, Value right, Value *result)
{
    uint64_t count = (uint64_t)as_small_int(right);
    if (UNLIKELY(!both_small_ints(left, right) || count > 63))
        return false;
    *result = (Value)((int64_t)left >> count) | 1;
    return true;
}

ALWAYS_INLINE bool quick_AND(Value left, Value right, Value *result)
{
    *result = left & right;
    return both_small_ints(left, right);
}

ALWAYS_INLINE bool quick_OR(Value left, Value right, Value *result)
{
    *result = left | right;
    return both_small_ints(left, right);
}

ALWAYS_INLINE bool quick_XOR(Value left, Value right, Value *result)
{
    *result = (left ^ right) | 1;
    return both_small_ints(left, right);
}
