/* sandbox/worker/huge_pages.h - makes a zygote cheaper to fork, by moving it onto huge pages.
 *
 * A fork copies an entry of the page table for each page of the heap, and none for a mapped file,
 * whose code each worker must then fault in piece by piece. A huge page is inherited as one entry,
 * and is still copied on write in small pages. What the kernel will not move stays as it was. */
#pragma once
#include <stddef.h>

/* Replaces the executable's code and constants by a private copy, as read-only as the original.
 * Returns its size, which counts as resident in every fork. */
size_t huge_pages_take_code(void);

/* Grows the heap by sbrk(); NULL on failure. The memory is aligned for a huge page at the first
 * call, and for a small one later. It may be unmapped. */
void *huge_pages_grow_heap(size_t size);

/* Moves what the heap has gained since that first call. */
void huge_pages_take_heap(void);
