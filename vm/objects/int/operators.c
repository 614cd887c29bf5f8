/* The `binary` slot of int. */
#include "objects/int/big.h"
#include "runtime/runtime.h"

static Value shift(Vm *vm, BinaryOp op, Value value, Value count)
{
    if (int_sign(count) < 0)
        return vm_raise(vm, EXC_VALUE_ERROR, "negative shift count");
    int64_t bits = is_small_int(count) ? as_small_int(count) : INT64_MAX;
    if (op == BINARY_SHIFT_RIGHT)
        return int_shift_right(vm, value, bits);
    if (value != INT_ZERO && int_bit_length(count) > 66)
        return vm_raise(vm, EXC_OVERFLOW_ERROR, "too many digits in integer");
    return int_shift_left(vm, value, bits);
}

Value int_binary(Vm *vm, BinaryOp op, Value left, Value right)
{
    if (!is_small_int(left & right)) {
        if (!is_int(left) || !is_int(right))
            return VALUE_NOT_IMPLEMENTED;
        left = int_exact(vm, left);
        right = int_exact(vm, right);
        if (either_failed(left, right))
            return VALUE_ERROR;
    }
    Value quotient, remainder;
    switch (op) {
    case BINARY_ADD:
        return int_add(vm, left, right);
    case BINARY_SUBTRACT:
        return int_subtract(vm, left, right);
    case BINARY_MULTIPLY:
        return int_multiply(vm, left, right);
    case BINARY_TRUE_DIVIDE:
        return int_true_divide(vm, left, right);
    case BINARY_FLOOR_DIVIDE:
        return int_floor_divide(vm, left, right);
    case BINARY_MODULO:
        return int_modulo(vm, left, right);
    case BINARY_DIVMOD:
        return int_divmod(vm, left, right, &quotient, &remainder)
                   ? TUPLE_OF(vm, quotient, remainder)
                   : VALUE_ERROR;
    case BINARY_POWER:
        return int_sign(right) < 0 ? float_type.slots.binary(vm, op, left, right)
                                   : int_power(vm, left, right);
    case BINARY_SHIFT_LEFT:
    case BINARY_SHIFT_RIGHT:
        return shift(vm, op, left, right);
    case BINARY_AND:
    case BINARY_OR:
    case BINARY_XOR:
        return int_bitwise(vm, op, left, right);
    default:
        return VALUE_NOT_IMPLEMENTED;
    }
}
