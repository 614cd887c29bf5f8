/* The names that CPython has, which tell a gap in this VM from a mistake in the program. They are
 * consulted only after a lookup has failed, so they stay right as the VM gains names. */
#pragma once
#include "runtime/type.h"

/* For an attribute that was not found. False, with the run stopped, if CPython would have it. */
MUST_USE bool missing_attribute_check(Vm *vm, Value object, Value name);
/* Appends the attributes that CPython's dir() would show and `names` lacks. */
MUST_USE bool missing_attributes_add(Vm *vm, Value object, List *names);

/* Whether CPython has this module built in or loaded at start-up, where no file can shadow it. */
bool cpython_preloads(const char *module);
/* The top-level modules that importing `module` loads in CPython, separated by spaces. */
const char *cpython_dependencies(const char *module);
/* Whether a submodule of a library module exists in CPython. */
bool cpython_has_submodule(const char *module);
