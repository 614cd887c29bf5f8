/* From a syntax tree with resolved scopes to code objects. */
#pragma once
#include "compiler/compile.h"
#include "compiler/constants.h"
#include "compiler/scope.h"

/* What the code objects of one source text share. */
typedef struct {
    ConstantPool pool;
    Value filename;
    CompileMode mode;
    uint32_t flags; /* CodeFlags that they all get. */
    Scope *module;
    int32_t last_future_line; /* Of the last valid `from __future__`, or 0. */
} Program;

/* NULL when the unit has failed. */
Code *generate_module(Program *program, Block body);

/* The literal that opens a block, or NULL. */
const Literal *block_docstring(Block block);
