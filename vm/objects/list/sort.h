/* The stable sorts behind list.sort. Each orders `keys`, and moves `values` (which may be NULL)
 * along with them. After a failure the arrays still hold every item, in some order. */
#pragma once
#include "objects/sequence.h"

enum {
    RADIX_COUNT_MIN = 256
};

typedef struct SortArrays {
    Value *keys, *values;
} SortArrays;

/* Timsort with the powersort merge rule. It makes the comparisons that CPython makes, in the same
 * order, because a program can see them, and because they decide the result when `<` is not a
 * total order. */
MUST_USE bool merge_sort(Vm *vm, SortArrays arrays, int64_t count);

/* Whether the keys are all small ints, and so many and so disordered that radix_sort is quicker. */
bool radix_sort_suits(const Value *keys, int64_t count);
MUST_USE bool radix_sort(Vm *vm, SortArrays arrays, int64_t count);
/* radix_sort for some other kinds of key. 1 if it sorted, and 0 if the keys do not suit it. When
 * there are values, the keys may be left out of order. */
MUST_USE int sort_by_ranks(Vm *vm, SortArrays arrays, int64_t count);

/* Arrays of the same kind as `model`. */
MUST_USE static inline bool sort_arrays_new(Vm *vm, SortArrays model, int64_t count,
                                            SortArrays *arrays)
{
    arrays->keys = heap_values(vm, model.values ? 2 * count : count);
    arrays->values = arrays->keys && model.values ? arrays->keys + count : NULL;
    return arrays->keys != NULL;
}

static inline void sort_arrays_move(SortArrays to, int64_t at, SortArrays from, int64_t start,
                                    int64_t count)
{
    move_values(to.keys + at, from.keys + start, count);
    if (to.values)
        move_values(to.values + at, from.values + start, count);
}

static inline void sort_arrays_put(SortArrays to, int64_t at, SortArrays from, int64_t index)
{
    to.keys[at] = from.keys[index];
    if (to.values)
        to.values[at] = from.values[index];
}
