/* The import statement. */
#pragma once
#include "bytecode/code.h"

/* builtins.__import__: a program's import, through sys.modules and its own files. */
Value builtin_import(Vm *vm, Value self, Args args);

/* Whether the value is a module whose import has not finished. */
bool module_is_initializing(Value module);

/* Stops the run as unsupported if `code`, the main program, opens by importing a module that is
 * not here. That spares running it twice. */
MUST_USE bool imports_check_ahead(Vm *vm, const Code *code);
