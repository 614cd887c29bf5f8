/* Records: built-in tuples whose items also have names, like sys.version_info.
 * A record's TypeDef has tuple_type as its base, record_repr as its repr, and a RECORD_FIELD for
 * each item, in order, as its first getters. */
#pragma once
#include "objects/tuple.h"

#define RECORD_FIELD(name, index) \
    { \
        name, .offset = offsetof(Tuple, items) + (index) * sizeof(Value) \
    }

/* VALUE_ERROR if any item is. */
MUST_USE Value record_new(Vm *vm, const TypeDef *def, const Value *items, size_t count);
Value record_repr(Vm *vm, Value self);
/* The `create` slot of a record that programs cannot make: tuple's could make one too short. */
Value record_refuse(Vm *vm, Type *type, Args args);
