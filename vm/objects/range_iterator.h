/* The iterator over a range whose items are all small ints. The interpreter may walk it itself. */
#pragma once
#include "objects/slice.h"

typedef struct RangeIterator {
    Object head;
    int64_t next, step;
    int64_t remaining;
    int64_t length; /* what `remaining` was at first; only pickling needs it */
} RangeIterator;

/* It has no subclasses. Any other range gets a slower iterator, of another TypeDef. */
extern const TypeDef range_iterator_type;

/* The next item, or VALUE_NULL. */
static inline Value range_iterator_advance(RangeIterator *iterator)
{
    if (iterator->remaining == 0)
        return VALUE_NULL;
    int64_t item = iterator->next;
    iterator->next += iterator->step;
    iterator->remaining--;
    return from_small_int(item);
}

/* Whether all four members are small ints, and so every item too. */
static inline bool range_is_small(const Range *range)
{
    return is_small_int(range->start & range->stop & range->step & range->length);
}

/* range(start, stop, step), for exact ints and a step that is not zero. */
MUST_USE Value range_new(Vm *vm, Value start, Value stop, Value step);
/* start + index * step, whether or not the range reaches that far. */
MUST_USE Value range_item(Vm *vm, const Range *range, Value index);
/* iter(range) and reversed(range) */
MUST_USE Value range_iterator_new(Vm *vm, const Range *range, bool reversed);
