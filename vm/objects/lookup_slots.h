/* The `get_attr` slots of types and modules, which the interpreter knows by sight. */
#pragma once
#include "runtime/type.h"

Value type_get_attr(Vm *vm, Value self, Value name);
Value module_get_attr(Vm *vm, Value self, Value name);
