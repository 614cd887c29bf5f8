/* Attribute access. Every `name` is an interned exact str, unless it is a C string. */
#pragma once
#include "runtime/type.h"

MUST_USE Value get_attr(Vm *vm, Value object, Value name);
MUST_USE Value get_attr_c(Vm *vm, Value object, const char *name);
/* VALUE_NULL in place of an AttributeError. */
MUST_USE Value find_attr(Vm *vm, Value object, Value name);
MUST_USE Value find_attr_c(Vm *vm, Value object, const char *name);
/* VALUE_NULL deletes. */
MUST_USE bool set_attr(Vm *vm, Value object, Value name, Value value);
MUST_USE bool set_attr_c(Vm *vm, Value object, const char *name, Value value);
/* A special method: looked up on the type alone, and bound. VALUE_NULL if absent. */
MUST_USE Value find_special(Vm *vm, Value object, Value name);
/* Applies the descriptor protocol to something found in a class. `instance` may be VALUE_NULL. */
MUST_USE Value bind_attribute(Vm *vm, Value found, Value instance, Type *owner);

/* object.__getattribute__ and object.__setattr__, as slots. */
Value generic_get_attr(Vm *vm, Value object, Value name);
bool generic_set_attr(Vm *vm, Value object, Value name, Value value);
/* generic_get_attr with VALUE_NULL when nothing is found. */
MUST_USE Value generic_find_attr(Vm *vm, Value object, Value name);

/* The __dict__ of an object whose type has TYPE_HAS_DICT, made now if need be. Not for a type or
 * a module, which keep theirs in their own structs. */
MUST_USE Dict *object_dict(Vm *vm, Value object);
MUST_USE bool object_replace_dict(Vm *vm, Value object, Dict *dict);
/* Where the __slots__ member `index` is stored. VALUE_NULL there means unset. */
Value *object_slot(Vm *vm, Value object, uint32_t index);
/* Assigns __class__. The caller has checked that the two types' storage is alike. */
MUST_USE bool object_change_type(Vm *vm, Value object, Type *type);
