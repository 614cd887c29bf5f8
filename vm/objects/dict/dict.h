/* The parts of dict that its built-in subclasses reuse. */
#pragma once
#include "objects/dict/table.h"

Value dict_repr(Vm *vm, Value self);
Value dict_init(Vm *vm, Value self, Args args);
bool dict_set_item(Vm *vm, Value self, Value key, Value value);
Value dict_compare(Vm *vm, CompareOp op, Value self, Value other);
Value dict_fromkeys(Vm *vm, Value type, Args args);

/* For each key in `keys`, as its keys() method gave them: target[key] = source[key]. */
typedef bool (*StoreItem)(Vm *vm, Value target, Value key, Value value);
MUST_USE bool store_keyed_items(Vm *vm, Value target, StoreItem store, Value source, Value keys);
