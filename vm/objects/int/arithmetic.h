/* Arithmetic on exact ints of any size. Each function that returns a Value passes on an operand of
 * VALUE_ERROR, so calls can be nested and checked once. All charge for their work. */
#pragma once
#include "objects/int.h"

#define INT_ZERO from_small_int(0)
#define INT_ONE from_small_int(1)

/* The exact int equal to any int or bool. */
MUST_USE Value int_exact(Vm *vm, Value value);

MUST_USE Value int_negate(Vm *vm, Value value);
MUST_USE Value int_abs(Vm *vm, Value value);
MUST_USE Value int_add(Vm *vm, Value left, Value right);
MUST_USE Value int_subtract(Vm *vm, Value left, Value right);
MUST_USE Value int_multiply(Vm *vm, Value left, Value right);
MUST_USE Value int_floor_divide(Vm *vm, Value left, Value right);
MUST_USE Value int_modulo(Vm *vm, Value left, Value right);
MUST_USE bool int_divmod(Vm *vm, Value left, Value right, Value *quotient, Value *remainder);
/* The nearest float to the quotient. */
MUST_USE Value int_true_divide(Vm *vm, Value left, Value right);

/* `bits` is not negative. */
MUST_USE Value int_shift_left(Vm *vm, Value value, int64_t bits);
MUST_USE Value int_shift_right(Vm *vm, Value value, int64_t bits);
/* `op` is BINARY_AND, BINARY_OR or BINARY_XOR. */
MUST_USE Value int_bitwise(Vm *vm, BinaryOp op, Value left, Value right);

/* `exponent` is not negative. */
MUST_USE Value int_power(Vm *vm, Value base, Value exponent);
MUST_USE Value int_power_modulo(Vm *vm, Value base, Value exponent, Value modulus);
MUST_USE Value int_gcd(Vm *vm, Value left, Value right);
/* Rounded down; `value` is not negative. */
MUST_USE Value int_square_root(Vm *vm, Value value);

bool int_is_odd(Value value);
/* A non-zero int is nearest to result * 2**exponent, with the result's magnitude in [0.5, 1). */
double int_frexp(Value value, int64_t *exponent);
