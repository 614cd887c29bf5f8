/* Marking: precise through the heap, conservative over the C stack, the frames and the Vm. */
#include "objects/list.h"
#include "objects/tuple.h"
#include "runtime/fences.h"
#include "runtime/frame.h"
#include "runtime/pages.h"
#include "runtime/shape.h"

enum {
    GLANCE_WORDS = 64, /* of settled cells, looked over at a time */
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

/* Settled cells stay marked, and at first refer only to each other. So they need tracing only where
 * a quick look finds a word that points beyond them. */

/* False only if none of these words does. Written without branches, so that it is vectorised. */
__attribute__((no_sanitize_address)) static inline bool
may_point_outward(const Collector *collector, const Value *words)
{
    uintptr_t first = (uintptr_t)collector->base + ((size_t)collector->settled_pages << PAGE_SHIFT);
    uintptr_t last = (uintptr_t)collector->base + HEAP_REGION_BYTES - 1, outside = UINTPTR_MAX;
#pragma GCC unroll 8
    for (int at = 0; at < GLANCE_WORDS; at++)
        outside &= (words[at] - first) | (last - words[at]);
    return outside >> 63 == 0;
}

static bool points_outward(const Collector *collector, Value word)
{
    size_t offset = word - (uintptr_t)collector->base, page = offset >> PAGE_SHIFT;
    return offset < HEAP_REGION_BYTES &&
           (page < SMALL_PAGES_MAX ? page >= collector->settled_pages
                                   : page - SMALL_PAGES_MAX >= collector->settled_spans);
}

/* Whether the cells in this stretch must be traced. Untraced cells are dealt with here, since one
 * may hold references that its owner's `trace` would mark, as a dict's entries do. */
__attribute__((no_sanitize_address)) static bool needs_tracing(Vm *vm, CellKind kind,
                                                               const char *start, size_t size)
{
    Collector *collector = vm->heap.collector;
    /* An object names its shape by number, which matters once shapes can be freed. */
    if (kind == CELL_LEAF || (kind == CELL_OBJECT && shapes_count(vm) >= SHAPES_KEPT_FOREVER))
        return kind == CELL_OBJECT;
    for (const Value *words = (const Value *)start; (const char *)words < start + size;
         words += GLANCE_WORDS) {
        if (!may_point_outward(collector, words))
            continue;
        for (int at = 0; at < GLANCE_WORDS; at++) {
            if (!points_outward(collector, words[at]))
                continue;
            if (kind != CELL_BYTES)
                return true;
            mark_address(collector, words[at]);
        }
    }
    return false;
}

static void mark_from_settled(Vm *vm)
{
    Collector *collector = vm->heap.collector;
    for (const Page *page = collector->pages; page < collector->pages + collector->settled_pages;
         page++) {
        const char *start = page_start(collector, page);
        if (!page->cell_size || !needs_tracing(vm, page->kind, start, PAGE_BYTES))
            continue;
        for (size_t at = 0; at + page->cell_size <= PAGE_BYTES; at += page->cell_size) {
            if (bit_is_set(page->marked, at / HEAP_GRANULE))
                push_cell(collector, start + at, page->kind,
                          fence_distance(start + at, page->cell_size));
        }
        drain(vm);
    }
    for (uint32_t index = 0; index < collector->settled_spans;
         index += collector->spans[index].pages) {
        const Span *span = &collector->spans[index];
        size_t size = (size_t)span->pages << PAGE_SHIFT;
        if (span->in_use && needs_tracing(vm, span->kind, span_start(collector, index), size))
            push_cell(collector, span_start(collector, index), span->kind, size);
    }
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
    for (uint32_t index = collector->settled_pages; index < collector->page_count; index++)
        memset(collector->pages[index].marked, 0, sizeof collector->pages[index].marked);

    collector->mark_top = collector->mark_stack;
    mark_word(collector, from_object(collector->pins));
    mark_word(collector, from_object(collector->identities));
    mark_c_memory(vm, &vm->heap + 1, vm + 1);
    mark_c_stack(vm);
    mark_from_settled(vm);
    drain(vm);
    mark_frames(vm);

    sweep_classes(vm);
    identities_sweep(vm);
    heap_sweep(vm);
}

bool heap_settle(Vm *vm)
{
    heap_collect(vm);
    heap_close_pages(vm);
    /* A settled list of subclasses would keep alive every class that joined it. */
    for (uint32_t id = 1; id < shapes_count(vm); id++) {
        Type *type = vm->shapes[id] ? vm->shapes[id]->type : NULL;
        if (!type || type->shape != vm->shapes[id] || !type->subclasses)
            continue;
        List *copy = list_from(vm, type->subclasses->items, type->subclasses->length);
        if (!copy)
            return false;
        type->subclasses = copy;
    }
    return true;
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
