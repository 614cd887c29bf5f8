/* Argument checks with the wording of CPython's time and datetime modules. */
#pragma once
#include "runtime/value.h"

MUST_USE bool arg_signed_int(Vm *vm, Value value, int *number);
/* Raises "f() argument 1 must be str, not int". */
Value refuse_argument_type(Vm *vm, const char *function, int position, const char *wanted,
                           Value given);
