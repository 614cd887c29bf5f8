/* Marking: precise through the heap, conservative over the C stack, the frames and the Vm. */
#include "objects/list.h"
#include "objects/tuple.h"
#include "runtime/fences.h"
#include "runtime/frame.h"
#include "runtime/pages.h"
#include "runtime/shape.h"

enum {
    SLICE_WORDS = 512, /* traced at a time, so that a long array does not flood the mark stack */
    /* Below this many shapes no class is ever freed, so __subclasses__() cannot vary with timing.
     */
    SHAPES_KEPT_FOREVER = 4096,
};

static inline void push_cell(Collector *collector, const char *cell, CellKind kind, size_t size)
{
    if (!holds_references(kind))
        return;
    __builtin_prefetch(cell);
    *collector->mark_top++ =
        (MarkEntry){ (const Value *)cell,
                     kind == CELL_VALUES ? (const Value *)(cell + size) : NULL };
}

static void mark_large(Collector *collector, size_t offset)
{
    uint32_t index = (uint32_t)((offset - SMALL_REGION_BYTES) >> PAGE_SHIFT);
    Span *span = &collector->spans[index];
    if (!span->marked) {
        span->marked = true;
        push_cell(collector, span_start(collector, index), span->kind,
                  (size_t)span->pages << PAGE_SHIFT);
    }
}

static inline void mark_word(Collector *collector, Value word)
{
    size_t offset = word - (uintptr_t)collector->base;
    if ((word & 7) != 0 || offset >= HEAP_REGION_BYTES)
        return;
    if (UNLIKELY(offset >= SMALL_REGION_BYTES)) {
        mark_large(collector, offset);
        return;
    }
    Page *page = &collector->pages[offset >> PAGE_SHIFT];
    size_t granule = offset / HEAP_GRANULE % PAGE_GRANULES;
    uint64_t bit = UINT64_C(1) << (granule % 64);
    if (page->marked[granule / 64] & bit)
        return;
#ifdef CLOCHE_VM_CHECKED
    if (!bit_is_set(page->used, granule) || granule * HEAP_GRANULE % page->cell_size != 0)
        __builtin_trap(); /* A traced word points at a freed cell, or into the middle of one. */
#endif
    page->marked[granule / 64] |= bit;
    const char *cell = (const char *)(word & ~(Value)(HEAP_GRANULE - 1));
    push_cell(collector, cell, page->kind, fence_distance(cell, page->cell_size));
}

void heap_mark(Vm *vm, Value word)
{
    mark_word(vm->heap.collector, word);
}

bool heap_is_marked(const Vm *vm, const void *cell)
{
    const Collector *collector = vm->heap.collector;
    size_t offset = (size_t)((const char *)cell - collector->base);
    if (offset >= SMALL_REGION_BYTES)
        return collector->spans[(offset - SMALL_REGION_BYTES) >> PAGE_SHIFT].marked;
    return bit_is_set(collector->pages[offset >> PAGE_SHIFT].marked,
                      offset / HEAP_GRANULE % PAGE_GRANULES);
}

/* Marks the cell that `address` is inside, if there is one. */
static void mark_address(Collector *collector, uintptr_t address)
{
    size_t offset = address - (uintptr_t)collector->base;
    if (offset >= HEAP_REGION_BYTES)
        return;
    if (offset >= SMALL_REGION_BYTES) {
        const Span *span = &collector->spans[(offset - SMALL_REGION_BYTES) >> PAGE_SHIFT];
        if (span->in_use)
            mark_word(collector, from_object(span_start(collector, span->first)));
        return;
    }
    const Page *page = &collector->pages[offset >> PAGE_SHIFT];
    if (!page->cell_size)
        return;
    uint32_t start = (uint32_t)(offset % PAGE_BYTES) / page->cell_size * page->cell_size;
    if (bit_is_set(page->used, start / HEAP_GRANULE))
        mark_word(collector, from_object(page_start(collector, page) + start));
}

static inline void mark_words(Collector *collector, const Value *start, const Value *end)
{
    if (end - start > SLICE_WORDS) {
        *collector->mark_top++ = (MarkEntry){ start + SLICE_WORDS, end };
        end = start + SLICE_WORDS;
    }
    for (; start < end; start++)
        mark_word(collector, *start);
}

static void trace_object(Vm *vm, Object *object)
{
    Collector *collector = vm->heap.collector;
    const Value *words = (const Value *)(object + 1);
    if (object->shape == TYPE_TUPLE) {
        const Tuple *tuple = (const Tuple *)object;
        mark_words(collector, tuple->items, tuple->items + tuple->length);
        return;
    }
    if (object->shape == TYPE_UNKNOWN)
        return;
    const Shape *shape = vm->shapes[object->shape];
    if (object->shape >= CORE_TYPE_COUNT)
        mark_word(collector, from_object(shape));
    if (object->layout == TYPE_OBJECT) {
        mark_words(collector, words, words - 1 + heap_cell_size(vm, object) / sizeof(Value));
        return;
    }
    const Type *type = shape->type;
    size_t trailer = type_trailer_words(type);
    if (trailer) {
        const Value *end = words - 1 + heap_cell_size(vm, object) / sizeof(Value);
        mark_words(collector, end - trailer, end);
    }
    if (object->layout == TYPE_TYPE) {
        /* A class does not keep its subclasses alive: see sweep_classes. */
        for (const Value *word = words; word < words + TYPE_REFERENCES; word++) {
            if (word != (const Value *)&((const Type *)object)->subclasses)
                mark_word(collector, *word);
        }
        return;
    }
    for (const TypeDef *def = type->def; def; def = def->base) {
        mark_words(collector, words, words + def->references);
        if (def->trace)
            def->trace(vm, object);
    }
}

static void drain(Vm *vm)
{
    Collector *collector = vm->heap.collector;
    while (collector->mark_top != collector->mark_stack) {
        MarkEntry entry = *--collector->mark_top;
        if (entry.end)
            mark_words(collector, entry.start, entry.end);
        else
            trace_object(vm, (Object *)entry.start);
    }
}

static void mark_frames(Vm *vm)
{
    Collector *collector = vm->heap.collector;
    for (const Value *word = vm->stack_base; word < vm->stack_top; word++) {
        if ((*word & 7) == 0)
            mark_address(collector, *word);
        if (collector->mark_top != collector->mark_stack)
            drain(vm);
    }
}

/* A C loop may hold only a pointer just past the end of its cell, so both neighbours count. */
__attribute__((no_sanitize_address)) static void mark_c_memory(Vm *vm, const void *start,
                                                               const void *end)
{
    for (const uintptr_t *word = start; (const void *)word < end; word++) {
        mark_address(vm->heap.collector, *word);
        if (*word % HEAP_GRANULE == 0)
            mark_address(vm->heap.collector, *word - 1);
    }
}

__attribute__((noinline, no_sanitize_address)) static void mark_c_stack(Vm *vm)
{
    const void *top = __builtin_frame_address(0);
    mark_c_memory(vm, top, vm->c_stack_base);
#ifdef HAS_ADDRESS_SANITIZER
    /* The sanitizer may have moved local variables to frames of its own. */
    void *fake_stack = __asan_get_current_fake_stack();
    for (void *const *word = top; fake_stack && (const char *)word < vm->c_stack_base; word++) {
        void *start, *end;
        if (__asan_addr_is_in_fake_stack(fake_stack, *word, &start, &end))
            mark_c_memory(vm, start, end);
    }
#endif
}

static void forget_dead_subclasses(const Vm *vm, List *subclasses)
{
    int64_t kept = 0;
    for (int64_t at = 0; at < subclasses->length; at++) {
        Value subclass = subclasses->items[at];
        subclasses->items[at] = VALUE_NULL;
        if (heap_is_marked(vm, as_object(subclass)))
            subclasses->items[kept++] = subclass;
    }
    subclasses->length = kept;
}

static void sweep_classes(Vm *vm)
{
    uint32_t count = shapes_count(vm);
    for (uint32_t id = 1; id < count && count < SHAPES_KEPT_FOREVER; id++)
        heap_mark(vm, from_object(vm->shapes[id]));
    drain(vm);
    for (uint32_t id = 1; id < count; id++) {
        const Shape *shape = vm->shapes[id];
        if (!shape)
            continue;
        if (!heap_is_marked(vm, shape)) {
            shape_release(vm, id);
        } else if (shape == shape->type->shape && shape->type->subclasses) {
            forget_dead_subclasses(vm, shape->type->subclasses);
            heap_mark(vm, from_object(shape->type->subclasses));
            drain(vm);
        }
    }
}

void heap_collect(Vm *vm)
{
    Collector *collector = vm->heap.collector;
    if (!vm->c_stack_base)
        return;
    __builtin_unwind_init(); /* Puts every register where mark_c_stack will see it. */
    collector->collections++;
    caches_flush(vm);
    memset(vm->heap.runs, 0, sizeof vm->heap.runs);
    for (uint32_t index = 0; index < collector->page_count; index++)
        memset(collector->pages[index].marked, 0, sizeof collector->pages[index].marked);

    collector->mark_top = collector->mark_stack;
    mark_word(collector, from_object(collector->pins));
    mark_word(collector, from_object(collector->identities));
    mark_c_memory(vm, &vm->heap + 1, vm + 1);
    mark_c_stack(vm);
    drain(vm);
    mark_frames(vm);

    sweep_classes(vm);
    identities_sweep(vm);
    heap_sweep(vm);
}

void heap_each_object(Vm *vm, void (*visit)(Vm *vm, Object *object, void *context), void *context)
{
    const Collector *collector = vm->heap.collector;
    for (const Page *page = collector->pages; page < collector->pages + collector->page_count;
         page++) {
        if (!page->cell_size || !holds_object(page->kind))
            continue;
        for (size_t at = 0; at + page->cell_size <= PAGE_BYTES; at += page->cell_size) {
            Object *object = (Object *)(page_start(collector, page) + at);
            if (bit_is_set(page->used, at / HEAP_GRANULE) && object->shape != TYPE_UNKNOWN)
                visit(vm, object, context);
        }
    }
    for (uint32_t index = 0; index < collector->span_count;
         index += collector->spans[index].pages) {
        if (collector->spans[index].in_use && holds_object(collector->spans[index].kind))
            visit(vm, (Object *)span_start(collector, index), context);
    }
}
