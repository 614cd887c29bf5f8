/* The one allocator. Every cell comes zeroed, counts against the memory limit, never moves, and is
 * freed by the collector alone.
 *
 * The C stack and registers are scanned conservatively: a local variable that points anywhere into
 * a cell keeps it alive, so C code needs no rooting. Inside the heap the collector is precise: a
 * traced word must be a Value, zero, a pointer outside the heap, or the start of a cell.
 * Any allocation may collect. None runs Python code. On failure they return NULL with the run
 * stopped, or with MemoryError raised for a size that no machine could give. */
#pragma once
#include "runtime/value.h"

typedef enum CellKind {
    CELL_OBJECT, /* begins with an Object; traced as its TypeDef says */
    CELL_LEAF,   /* an Object that refers to nothing, which marking need not even read */
    CELL_VALUES, /* every word is traced */
    CELL_BYTES,  /* not traced */
    CELL_KIND_COUNT
} CellKind;

enum {
    HEAP_GRANULE = 16,
    HEAP_EXACT_SIZE_MAX = 256,
    HEAP_CLASS_COUNT = 34
};

/* Zeroed cells of one size, handed out in order. */
typedef struct FreeRun {
    char *next, *end;
} FreeRun;

typedef struct Collector Collector;

/* The first member of the Vm. */
typedef struct Heap {
    FreeRun runs[CELL_KIND_COUNT][HEAP_CLASS_COUNT];
    Collector *collector;
} Heap;

MUST_USE void *heap_alloc_slow(Vm *vm, CellKind kind, size_t size);

MUST_USE static inline void *heap_alloc(Vm *vm, CellKind kind, size_t size)
{
    if (LIKELY(size - 1 < HEAP_EXACT_SIZE_MAX)) {
        size_t granules = (size + HEAP_GRANULE - 1) / HEAP_GRANULE;
        FreeRun *run = &((Heap *)vm)->runs[kind][granules - 1];
        char *cell = run->next;
        if (LIKELY(cell != run->end)) {
            run->next = cell + granules * HEAP_GRANULE;
            return cell;
        }
    }
    return heap_alloc_slow(vm, kind, size);
}

/* `header + count * size`, or a size that cannot be allocated if that overflows or count < 0. */
static inline size_t array_size(size_t header, int64_t count, size_t size)
{
    size_t total;
    if (count < 0 || __builtin_mul_overflow((size_t)count, size, &total) ||
        __builtin_add_overflow(total, header, &total))
        return SIZE_MAX;
    return total;
}

MUST_USE static inline void *heap_bytes(Vm *vm, size_t size)
{
    return heap_alloc(vm, CELL_BYTES, size);
}

MUST_USE static inline Value *heap_values(Vm *vm, int64_t count)
{
    return heap_alloc(vm, CELL_VALUES, array_size(0, count, sizeof(Value)));
}

static inline void *stamp_object(Object *object, TypeId type)
{
    if (LIKELY(object))
        *object = (Object){ .shape = type, .layout = (uint8_t)type };
    return object;
}

/* An object of exactly a core type that has no __dict__. For any other type see object_new. */
MUST_USE static inline void *heap_object(Vm *vm, TypeId type, size_t size)
{
    return stamp_object(heap_alloc(vm, CELL_OBJECT, size), type);
}

/* Likewise, for one that will never refer to another cell. */
MUST_USE static inline void *heap_leaf(Vm *vm, TypeId type, size_t size)
{
    return stamp_object(heap_alloc(vm, CELL_LEAF, size), type);
}

/* A cell of at least `size` bytes that begins with the first `used` bytes of `cell` (which may be
 * NULL): the same one if it can grow in place. The old cell stays readable while it is held. */
MUST_USE void *heap_grow(Vm *vm, CellKind kind, void *cell, size_t used, size_t size);

/* The usable bytes of a cell: at least what was asked for. */
size_t heap_cell_size(const Vm *vm, const void *cell);

/* Keeps a cell alive for as long as the VM. */
MUST_USE bool heap_pin(Vm *vm, const void *cell);

/* For a TypeDef's `trace`: keeps alive what a traced word refers to. */
void heap_mark(Vm *vm, Value word);

void heap_collect(Vm *vm);
size_t heap_peak_bytes(const Vm *vm);
void heap_set_limit(Vm *vm, size_t bytes);

/* What id(), default hashes and "at 0x..." show in place of an address. It depends only on the
 * order of the first requests, so runs repeat exactly. A multiple of 16 for an object; -1 on error.
 */
MUST_USE int64_t identity_of(Vm *vm, Value value);
