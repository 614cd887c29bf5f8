/* float and complex. Most exact floats are immediate; the rest have layout TYPE_FLOAT. */
#pragma once
#include "runtime/type.h"

typedef struct BoxedFloat {
    Object head;
    double number;
} BoxedFloat;

typedef struct Complex {
    Object head;
    double real, imag;
} Complex;

static inline bool is_float(Value value)
{
    return is_small_float(value) || has_layout(value, TYPE_FLOAT);
}

static inline bool is_exact_float(Value value)
{
    return is_small_float(value) || is_exact(value, TYPE_FLOAT);
}

static inline double as_double(Value value)
{
    return is_small_float(value) ? as_small_float(value) : ((BoxedFloat *)as_object(value))->number;
}

MUST_USE static inline Value from_double(Vm *vm, double number)
{
    Value value;
    if (LIKELY(try_small_float(number, &value)))
        return value;
    BoxedFloat *box = heap_leaf(vm, TYPE_FLOAT, sizeof *box);
    if (box)
        box->number = number;
    return object_or_error(box);
}

/* Through __float__ or __index__; else TypeError, "must be real number, not ...". */
MUST_USE bool arg_double(Vm *vm, Value value, double *number);
/* float(value) */
MUST_USE Value value_to_float(Vm *vm, Value value);
/* As float(text) for ASCII text. VALUE_NULL, with nothing raised, if it is malformed. */
MUST_USE Value float_from_text(Vm *vm, const char *text, size_t size);
/* A str, as for the format type `kind` (one of "eEfFgG"), or 'r' for repr. */
MUST_USE Value float_to_str(Vm *vm, double number, char kind, int precision, bool alternate);

MUST_USE Value complex_new(Vm *vm, double real, double imag);
