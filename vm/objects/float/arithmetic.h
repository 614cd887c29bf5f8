/* Python's arithmetic on doubles, where it is not C's. */
#pragma once
#include <math.h>

#include "runtime/type.h"

/* fmod, which libm works out bit by bit. A rounded quotient of moderate size is right or one too
 * large, and a fused product then gives the remainder exactly. */
static inline double double_remainder(double left, double right)
{
    double size = fabs(left), unit = fabs(right), quotient = size / unit;
    if (!(quotient < 0x1p50) || !isnormal(unit))
        return fmod(left, right);
    double whole = (double)(int64_t)quotient, rest = fma(-whole, unit, size);
    return copysign(rest < 0 ? fma(1 - whole, unit, size) : rest, left);
}

/* The remainder has the divisor's sign. In both of these the divisor is not zero. */
static inline double double_modulo(double left, double right)
{
    double rest = double_remainder(left, right);
    if (rest == 0)
        return copysign(0, right);
    return (rest < 0) != (right < 0) ? rest + right : rest;
}

static inline double double_floor_divide(double left, double right)
{
    double rest = double_remainder(left, right);
    double quotient = (left - rest) / right;
    if (rest != 0 && (rest < 0) != (right < 0))
        quotient -= 1;
    if (quotient == 0)
        return copysign(0, left / right);
    /* It is a whole number but for rounding. */
    double whole = floor(quotient);
    return quotient - whole > 0.5 ? whole + 1 : whole;
}

/* The `binary` and `compare` slots of float. */
Value float_binary(Vm *vm, BinaryOp op, Value left, Value right);
Value float_compare(Vm *vm, CompareOp op, Value self, Value other);

/* The operand of an operator: 1 for a float or an int, 0 for any other type, -1 after an error. */
MUST_USE int double_operand(Vm *vm, Value value, double *number);
/* A NaN hashes by the identity of its `owner`. -1 after an error. */
MUST_USE int64_t double_hash(Vm *vm, double number, Value owner);
