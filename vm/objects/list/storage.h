/* Changing the length of a list. */
#pragma once
#include "objects/sequence.h"

/* `length` items of VALUE_NULL, paid for, for the caller to fill before Python code runs. */
MUST_USE List *list_of_length(Vm *vm, int64_t length);
/* Puts `count` items in place of those from `start` to before `end`. They are not the list's own.
 */
MUST_USE bool list_splice(Vm *vm, List *list, int64_t start, int64_t end, const Value *items,
                          int64_t count);
/* Drops the items from `length` on. */
MUST_USE bool list_truncate(Vm *vm, List *list, int64_t length);

static inline void list_clear(List *list)
{
    list->items = NULL;
    list->length = list->capacity = 0;
}
