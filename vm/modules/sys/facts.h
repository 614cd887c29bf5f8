#pragma once
#include "runtime/value.h"

/* Adds the constants that describe the interpreter: those of the CPython that it stands in for. */
MUST_USE bool sys_add_facts(Vm *vm, Value sys);
