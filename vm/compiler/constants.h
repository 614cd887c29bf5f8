/* The VM values of one compilation. Equal constants of the same type become one object, and the
 * pool keeps them from the collector, which does not look into the arena.
 *
 * Every function here gives None once the unit has failed. */
#pragma once
#include "compiler/ast.h"
#include "runtime/value.h"

typedef struct {
    Vm *vm;
    Unit *unit;
    Value *slots;
    uint32_t count, capacity;
} ConstantPool;

/* The pool's object for `value`, which may be VALUE_ERROR. A tuple's items are pooled already. */
Value constant_share(ConstantPool *pool, Value value);

Value constant_text(ConstantPool *pool, Text text);
Value constant_cstring(ConstantPool *pool, const char *text);
Value constant_name(ConstantPool *pool, Name *name);
Value constant_literal(ConstantPool *pool, const Literal *literal);
Value constant_tuple(ConstantPool *pool, const Value *items, uint32_t count);
Value constant_names(ConstantPool *pool, Name *const *names, uint32_t count);

/* These take expressions that are all EXPR_CONSTANT. */
bool all_constant(ExprList items);
Value constant_tuple_of(ConstantPool *pool, ExprList items);
Value constant_frozenset_of(ConstantPool *pool, ExprList items);

/* Replaces each largest constant subtree that CPython would fold by an EXPR_CONSTANT. */
void fold_constants(ConstantPool *pool, Expr *expr);

/* Part of folding. False if the expression, whose children are folded, is left as it is. */
bool rewrite_percent_format(ConstantPool *pool, Expr *expr);

/* The source text that a postponed annotation stands for. */
Value constant_source_text(ConstantPool *pool, const Expr *expr);

/* The BinaryOp, UnaryOp or CompareOp. */
int32_t vm_operation(AstOperator operation);
