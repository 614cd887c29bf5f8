/* Operations on whole sets. `other` is any iterable. A new set is a frozenset if `set` is one. */
#pragma once
#include "objects/set/table.h"

#define SET_OPERATORS \
    (OP_BIT(BINARY_OR) | OP_BIT(BINARY_AND) | OP_BIT(BINARY_SUBTRACT) | OP_BIT(BINARY_XOR))

/* A new set of the items of `iterable`, of the same kind as `model`. */
MUST_USE Set *set_like(Vm *vm, const Set *model, Value iterable);
MUST_USE Set *set_intersection(Vm *vm, Set *set, Value other);
/* `set op other`, for one of the SET_OPERATORS. */
MUST_USE Set *set_combine(Vm *vm, BinaryOp op, Set *set, Value other);
/* `set op= other` */
MUST_USE bool set_apply(Vm *vm, BinaryOp op, Set *set, Value other);
MUST_USE int set_is_subset(Vm *vm, Set *set, Set *superset);
/* Whether, for every item of `other`, being in `set` is as `wanted`. */
MUST_USE int set_membership_is_always(Vm *vm, Set *set, Value other, bool wanted);
