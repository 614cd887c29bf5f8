/* int and bool. An exact int that fits in 63 bits is always immediate; the rest, and instances of
 * subclasses, are heap objects with layout TYPE_INT. */
#pragma once
#include "runtime/type.h"

/* An int of any size or subclass, or a bool. */
static inline bool is_int(Value value)
{
    return is_small_int(value) || is_bool(value) || has_layout(value, TYPE_INT);
}

static inline bool is_exact_int(Value value)
{
    return is_small_int(value) || is_exact(value, TYPE_INT);
}

MUST_USE Value int_from_i64(Vm *vm, int64_t number);
MUST_USE Value int_from_u64(Vm *vm, uint64_t number);
MUST_USE Value int_from_i128(Vm *vm, __int128 number);
/* Truncates; raises for infinity and NaN. */
MUST_USE Value int_from_double(Vm *vm, double number);
/* As int(text, base) for ASCII text. VALUE_NULL, with nothing raised, if it is malformed. */
MUST_USE Value int_from_text(Vm *vm, const char *text, size_t size, int base);
MUST_USE Value int_from_bytes(Vm *vm, const uint8_t *data, size_t size, bool little_endian,
                              bool is_signed);

/* Each `value` here satisfies is_int. */
int int_sign(Value value);
int int_compare(Value left, Value right);
int64_t int_bit_length(Value value);
int64_t int_hash(Value value);
/* False, with nothing raised, if it does not fit. */
bool int_fits_i64(Value value, int64_t *number);
MUST_USE bool int_to_double(Vm *vm, Value value, double *number);
MUST_USE bool int_to_bytes(Vm *vm, Value value, uint8_t *data, size_t size, bool little_endian,
                           bool is_signed);
/* In base 2, 8, 10 or 16, with a sign if negative and, if asked, "0b", "0o" or "0x". */
MUST_USE Value int_to_str(Vm *vm, Value value, int base, bool prefixed);
/* The `binary` slot: NotImplemented unless both are ints. */
Value int_binary(Vm *vm, BinaryOp op, Value left, Value right);

/* Whether it is an int or has __index__. */
bool value_has_index(const Vm *vm, Value value);
/* operator.index: an exact int. */
MUST_USE Value value_index(Vm *vm, Value value);
/* int(value) */
MUST_USE Value value_to_int(Vm *vm, Value value);
/* Through __index__. Too large: OverflowError, "... too large to convert to C ssize_t". */
MUST_USE bool arg_index(Vm *vm, Value value, int64_t *number);
/* Too large: `error`, "cannot fit 'int' into an index-sized integer". */
MUST_USE bool arg_index_or(Vm *vm, Value value, TypeId error, int64_t *number);
/* Too large: the nearest int64_t. */
MUST_USE bool arg_index_clamped(Vm *vm, Value value, int64_t *number);
/* Too large: OverflowError, "... too large to convert to C int". */
MUST_USE bool arg_c_int(Vm *vm, Value value, int *number);
