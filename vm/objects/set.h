/* set and frozenset. They iterate in CPython's order, since programs print them. */
#pragma once
#include "runtime/type.h"

typedef struct Set Set;

static inline bool is_any_set(Value value)
{
    return has_layout(value, TYPE_SET) || has_layout(value, TYPE_FROZENSET);
}

static inline Set *as_set(Value value)
{
    return (Set *)as_object(value);
}

/* `type` is TYPE_SET or TYPE_FROZENSET; a frozenset may be filled until Python code sees it. */
MUST_USE Set *set_new(Vm *vm, TypeId type);
MUST_USE bool set_add(Vm *vm, Set *set, Value item);
MUST_USE bool set_update(Vm *vm, Set *set, Value iterable);
MUST_USE int set_contains(Vm *vm, Set *set, Value item);
/* 1 if it was there. */
MUST_USE int set_discard(Vm *vm, Set *set, Value item);
int64_t set_length(const Set *set);
/* Walks the items from *position = 0. */
bool set_next(const Set *set, int64_t *position, Value *item);
