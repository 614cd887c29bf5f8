/* The price list, in steps. Stored step limits depend on it: to change a price, or where one is
 * charged, raise CLOCHE_STEPS_VERSION.
 *
 * A step is about one simple operation. Bounded work inside a built-in is covered by the step of
 * the instruction that asked for it; work that grows with a size is charged by that size. */
#pragma once
#include <stdint.h>

/* No single charge is larger, so that the meter cannot overflow. */
#define COST_MAX (UINT64_C(1) << 56)

enum {
    COST_NODE = 1, /* each statement and expression of the source, charged when its block starts */
    COST_ITEM =
        1, /* each item that a built-in takes from an iterator, compares, hashes or formats */
    COST_CALL = 2,        /* each call that a built-in makes */
    COST_SOURCE_BYTE = 2, /* each byte given to compile, eval or exec, or in an imported file */
};

/* Copying, filling or moving values without looking at them. */
static inline uint64_t cost_of_moving(int64_t values)
{
    return (uint64_t)values / 16;
}

/* Copying, filling or comparing raw memory. */
static inline uint64_t cost_of_copying(int64_t bytes)
{
    return (uint64_t)bytes / 128;
}

/* Looking at characters or bytes one at a time: searching, converting, hashing. */
static inline uint64_t cost_of_scanning(int64_t characters)
{
    return (uint64_t)characters / 8;
}

/* Visiting the items of a container. */
static inline uint64_t cost_of_items(int64_t items)
{
    return (uint64_t)items * COST_ITEM;
}

/* One pass over the 64-bit limbs of an integer. */
static inline uint64_t cost_of_limbs(int64_t limbs)
{
    return (uint64_t)limbs / 4;
}

/* Multiplying, or dividing, each limb of one integer by each limb of another. */
static inline uint64_t cost_of_limb_pairs(int64_t left, int64_t right)
{
    return (uint64_t)left * (uint64_t)right / 8;
}
