/* What Python's operators and basic built-ins do, for values of any type. All may run Python code.
 * A Value is VALUE_ERROR after an error, a number is -1, a bool is false, a pointer is NULL. */
#pragma once
#include "runtime/type.h"

MUST_USE Value value_binary(Vm *vm, BinaryOp op, Value left, Value right);
MUST_USE Value value_inplace(Vm *vm, BinaryOp op, Value left, Value right);
MUST_USE Value value_power(Vm *vm, Value base, Value exponent, Value modulus);
/* UNARY_NEGATIVE to UNARY_ABS. The conversions are in objects/int.h and objects/float.h. */
MUST_USE Value value_unary(Vm *vm, UnaryOp op, Value operand);

/* COMPARE_LT to COMPARE_GE. */
MUST_USE Value value_compare(Vm *vm, CompareOp op, Value left, Value right);
/* The truth of that result. */
MUST_USE int value_compare_truth(Vm *vm, CompareOp op, Value left, Value right);

/* Identity or equality, as containers compare their items. */
MUST_USE static inline int value_equal(Vm *vm, Value left, Value right)
{
    if (left == right)
        return 1;
    return is_small_int(left & right) ? 0 : value_compare_truth(vm, COMPARE_EQ, left, right);
}

MUST_USE int value_truth(Vm *vm, Value value);
MUST_USE int64_t value_hash(Vm *vm, Value value);
MUST_USE int64_t value_length(Vm *vm, Value value);
/* len(), else __length_hint__, else `fallback`. */
MUST_USE int64_t value_length_hint(Vm *vm, Value value, int64_t fallback);
MUST_USE int value_contains(Vm *vm, Value container, Value item);
MUST_USE Value value_get_item(Vm *vm, Value container, Value key);
/* VALUE_NULL deletes. */
MUST_USE bool value_set_item(Vm *vm, Value container, Value key, Value value);

MUST_USE Value value_repr(Vm *vm, Value value);
MUST_USE Value value_str(Vm *vm, Value value);
MUST_USE Value value_ascii(Vm *vm, Value value);
/* format(value, spec); `spec` is a str. */
MUST_USE Value value_format(Vm *vm, Value value, Value spec);
/* For the repr of a container: 1 if it is already being shown, else 0 and repr_leave is owed. */
MUST_USE int repr_enter(Vm *vm, Value container);
void repr_leave(Vm *vm, Value container);

MUST_USE Value value_iter(Vm *vm, Value iterable);
/* Whether value_iter has something to try. */
bool value_is_iterable(Vm *vm, Value value);
/* The next item from what value_iter gave, or VALUE_NULL at the end. Charges COST_ITEM and
 * guards the C stack. */
MUST_USE Value iter_next(Vm *vm, Value iterator);

MUST_USE int value_is_instance(Vm *vm, Value value, Value classes);
MUST_USE int value_is_subclass(Vm *vm, Value type, Value classes);
/* dir(value) */
MUST_USE Value value_dir(Vm *vm, Value value);

static inline bool value_is_callable(const Vm *vm, Value value)
{
    return type_of(vm, value)->slots.call != NULL;
}
