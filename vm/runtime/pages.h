/* The heap's layout, shared by the allocator and the collector.
 *
 * One reservation holds pages of small cells, each of one size and kind, and then spans of pages
 * that hold one large cell each. All bookkeeping is in side tables, so a collection in a forked
 * process writes to none of the cells that it inherited. */
#pragma once
#include "runtime/state.h"

enum {
    PAGE_SHIFT = 14,
    PAGE_BYTES = 1 << PAGE_SHIFT,
    PAGE_GRANULES = PAGE_BYTES / HEAP_GRANULE,
    BITMAP_WORDS = PAGE_GRANULES / 64,
    SMALL_CELL_MAX = PAGE_BYTES / 2,
    SMALL_PAGES_MAX = 1 << 19,
    LARGE_PAGES_MAX = 1 << 20,
};

#define SMALL_REGION_BYTES ((size_t)SMALL_PAGES_MAX << PAGE_SHIFT)
#define HEAP_REGION_BYTES ((size_t)(SMALL_PAGES_MAX + LARGE_PAGES_MAX) << PAGE_SHIFT)

typedef struct Page {
    struct Page *next;  /* in the list of free pages, or of its class's pages with room */
    uint32_t cell_size; /* 0 while the page is free */
    uint16_t cursor;    /* the granule where the search for free cells goes on */
    uint8_t kind, size_class;
    bool dirty;                    /* free cells may hold old bytes */
    uint64_t marked[BITMAP_WORDS]; /* by a cell's first granule: reached by the last collection */
    uint64_t used[BITMAP_WORDS];   /* likewise: reached then, or handed out since */
} Page;

/* One for each page of the large region. */
typedef struct Span {
    uint32_t first;    /* of the cell that this page is part of */
    uint32_t pages;    /* on the first page of a cell or a gap: its length */
    uint32_t next_gap; /* on the first page of a gap: the next one's page, plus one */
    uint8_t kind;
    bool in_use, marked, dirty;
} Span;

/* Words still to be traced; with no `end`, an object. */
typedef struct MarkEntry {
    const Value *start, *end;
} MarkEntry;

typedef struct Identity {
    const void *object;
    int64_t identity;
} Identity;

struct Collector {
    char *base;
    Page *pages;
    Span *spans;
    uint32_t page_count, span_count;       /* how far each region has been used */
    uint32_t most_spans;                   /* the greatest span_count so far */
    uint32_t settled_pages, settled_spans; /* cells before these stay marked: see heap_settle */
    Page *free_pages;
    Page *with_room[CELL_KIND_COUNT][HEAP_CLASS_COUNT];
    uint32_t first_gap; /* plus one */

    size_t held, peak, limit; /* bytes of pages in use and of the frame stack */
    size_t allocated;         /* since the last collection */
    size_t allowance;         /* how much that may be */
    uint64_t collections;
    size_t large_allocated; /* the part of `allocated` that is in large cells */
    size_t live;            /* bytes found by the last collection */
    size_t live_untraced;   /* the part of those that it did not have to read */

    MarkEntry *mark_stack, *mark_top;
    Value *pins;
    size_t pin_count, pin_capacity;
    Identity *identities;
    size_t identity_count, identity_capacity;
    int64_t identities_issued;

    uint64_t stress_interval, stress_fail_at, stress_count;
    size_t reservation_bytes;
};

static inline char *page_start(const Collector *collector, const Page *page)
{
    return collector->base + ((size_t)(page - collector->pages) << PAGE_SHIFT);
}

static inline char *span_start(const Collector *collector, uint32_t index)
{
    return collector->base + SMALL_REGION_BYTES + ((size_t)index << PAGE_SHIFT);
}

static inline bool holds_references(CellKind kind)
{
    return kind == CELL_OBJECT || kind == CELL_VALUES;
}

static inline bool holds_object(CellKind kind)
{
    return kind == CELL_OBJECT || kind == CELL_LEAF;
}

static inline bool bit_is_set(const uint64_t *bitmap, size_t index)
{
    return (bitmap[index / 64] >> (index % 64)) & 1;
}

/* Reserves all the address space that a VM will use, and returns its zeroed Vm. */
Vm *heap_create(void);
void heap_destroy(Vm *vm);

/* Collects, and makes all that is left immortal. Later cells go on other pages, so that a
 * collection need only look over these for pointers to those. False when memory ran out. */
MUST_USE bool heap_settle(Vm *vm);
/* The allocator's part of that, just after the collection. */
void heap_close_pages(Vm *vm);

/* Moves vm->stack_end so that `words` more fit above vm->stack_top. */
MUST_USE bool heap_extend_stack(Vm *vm, size_t words);

/* After marking: frees what was not reached, and sets the next allowance. */
void heap_sweep(Vm *vm);
bool heap_is_marked(const Vm *vm, const void *cell);
/* Visits every object, and those that have died since the last collection. `visit` must not
 * allocate. */
void heap_each_object(Vm *vm, void (*visit)(Vm *vm, Object *object, void *context), void *context);
void identities_sweep(Vm *vm);
