/* The allocator: size classes for small cells, spans for large ones, and the memory limit. */
#include <sys/mman.h>

#include "runtime/error.h"
#include "runtime/fences.h"
#include "runtime/pages.h"
#include "runtime/stress.h"

#define MEBIBYTES(count) ((size_t)(count) << 20)
#define FRAME_STACK_BYTES MEBIBYTES(4096)
/* Each granule of the small region could be waiting on it at once. */
#define MARK_STACK_BYTES (SMALL_REGION_BYTES + MEBIBYTES(64))
#define HUGE_PAGE_BYTES MEBIBYTES(2)
#define ALLOWANCE_MIN MEBIBYTES(2)
/* Beyond this a request is hopeless on any machine, and CPython raises MemoryError too. */
#define PLAUSIBLE_SIZE_MAX ((size_t)1 << 40)

#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25 /* Linux 6.1 */
#endif

enum {
    RUN_BYTES = 4096, /* handed out at a time, so that a short program touches few pages */
    STACK_INCREMENT = 64 * 1024,
    GAP_PROBES_MAX = 64,
    POISON = 0xdb,
};

static const uint16_t class_sizes[HEAP_CLASS_COUNT] = {
    16,  32,  48,  64,  80,  96,  112,  128,  144,  160,  176,  192,  208,  224,  240,  256,  320,
    384, 448, 512, 640, 768, 896, 1024, 1168, 1360, 1632, 1808, 2048, 2336, 2720, 4096, 5456, 8192,
};

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

Vm *heap_create(void)
{
    size_t state_bytes = round_up(sizeof(Vm), 64) + round_up(sizeof(Collector), 64);
    size_t pages_bytes = round_up(state_bytes + SMALL_PAGES_MAX * sizeof(Page), PAGE_BYTES);
    size_t spans_bytes = round_up((LARGE_PAGES_MAX + 1) * sizeof(Span), PAGE_BYTES);
    size_t total = pages_bytes + spans_bytes + FRAME_STACK_BYTES + MARK_STACK_BYTES +
                   HEAP_REGION_BYTES + HUGE_PAGE_BYTES;
    char *memory = mmap(NULL, total, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    /* Huge pages would make a short run pay for zeroing them. Where there are none, this fails. */
    (void)madvise(memory, total, MADV_NOHUGEPAGE);

    Vm *vm = (Vm *)memory;
    Collector *collector = (Collector *)(memory + round_up(sizeof(Vm), 64));
    vm->heap.collector = collector;
    collector->reservation_bytes = total;
    collector->pages = (Page *)(memory + state_bytes);
    memory += pages_bytes;
    collector->spans = (Span *)memory;
    memory += spans_bytes;
    vm->stack_base = vm->stack_top = vm->stack_end = (Value *)memory;
    memory += FRAME_STACK_BYTES;
    collector->mark_stack = (MarkEntry *)memory;
    memory += MARK_STACK_BYTES;
    collector->base = (char *)round_up((uintptr_t)memory, HUGE_PAGE_BYTES);
    collector->allowance = ALLOWANCE_MIN;
    collector->limit = SIZE_MAX;
#ifdef CLOCHE_VM_CHECKED
    collector->stress_interval = 1;
#endif
    return vm;
}

void heap_destroy(Vm *vm)
{
    fence_lower(vm->heap.collector->base, (size_t)vm->heap.collector->page_count << PAGE_SHIFT);
    (void)munmap(vm, vm->heap.collector->reservation_bytes);
}

/* Moves the small cells made so far onto huge pages, where the kernel gives them. A fork then
 * copies one entry of the page table for each, and not 512. */
static void collapse_pages(const Collector *collector)
{
    size_t used = (size_t)collector->page_count << PAGE_SHIFT;
    size_t size = (used + HUGE_PAGE_BYTES / 2) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
    if (size == 0 || madvise(collector->base, size, MADV_HUGEPAGE) != 0)
        return;
    (void)madvise(collector->base, size, MADV_COLLAPSE);
    (void)madvise(collector->base, size, MADV_NOHUGEPAGE);
}

void heap_close_pages(Vm *vm)
{
    Collector *collector = vm->heap.collector;
    collector->settled_pages = collector->page_count;
    /* Stale words may point wherever cells have been, and would keep a new one there alive. */
    collector->spans[collector->span_count].pages = collector->most_spans - collector->span_count;
    collector->settled_spans = collector->span_count = collector->most_spans;
    collector->free_pages = NULL;
    collector->first_gap = 0;
    memset(collector->with_room, 0, sizeof collector->with_room);
    for (uint32_t index = 0; index < collector->span_count; index += collector->spans[index].pages)
        collector->spans[index].marked = collector->spans[index].in_use;
    collapse_pages(collector);
}

void heap_set_limit(Vm *vm, size_t bytes)
{
    vm->heap.collector->limit = bytes;
}

size_t heap_peak_bytes(const Vm *vm)
{
    return vm->heap.collector->peak;
}

/* With the runs empty, every allocation comes through heap_alloc_slow. */
static void restart_stress(Vm *vm)
{
    memset(vm->heap.runs, 0, sizeof vm->heap.runs);
    vm->heap.collector->stress_count = 0;
}

void heap_collect_every(Vm *vm, uint64_t interval)
{
    vm->heap.collector->stress_interval = interval;
    restart_stress(vm);
}

void heap_fail_allocation(Vm *vm, uint64_t count)
{
    vm->heap.collector->stress_fail_at = count;
    restart_stress(vm);
}

static bool hold(Collector *collector, size_t bytes)
{
    if (collector->held > collector->limit || bytes > collector->limit - collector->held)
        return false;
    collector->held += bytes;
    if (collector->held > collector->peak)
        collector->peak = collector->held;
    return true;
}

static void *out_of_memory(Vm *vm)
{
    vm_stop(vm, CLOCHE_MEMORY_LIMIT);
    return NULL;
}

bool heap_extend_stack(Vm *vm, size_t words)
{
    size_t bytes = round_up(words * sizeof(Value), STACK_INCREMENT);
    size_t size = (size_t)(vm->stack_end - vm->stack_base) * sizeof(Value);
    if (bytes > FRAME_STACK_BYTES - size)
        return out_of_memory(vm);
    if (!hold(vm->heap.collector, bytes)) {
        heap_collect(vm);
        if (!hold(vm->heap.collector, bytes))
            return out_of_memory(vm);
    }
    vm->stack_end += bytes / sizeof(Value);
    return true;
}

/* Small cells */

static unsigned size_class_of(size_t size)
{
    if (size <= HEAP_EXACT_SIZE_MAX)
        return size == 0 ? 0 : (unsigned)((size - 1) / HEAP_GRANULE);
    unsigned size_class = HEAP_EXACT_SIZE_MAX / HEAP_GRANULE;
    while (class_sizes[size_class] < size)
        size_class++;
    return size_class;
}

static Page *take_page(Collector *collector, CellKind kind, unsigned size_class)
{
    Page *page = collector->free_pages;
    if ((!page && collector->page_count == SMALL_PAGES_MAX) || !hold(collector, PAGE_BYTES))
        return NULL;
    if (page)
        collector->free_pages = page->next;
    else
        page = &collector->pages[collector->page_count++];
    page->next = NULL;
    page->cell_size = class_sizes[size_class];
    page->cursor = 0;
    page->kind = (uint8_t)kind;
    page->size_class = (uint8_t)size_class;
    return page;
}

/* The first set bit in [from, limit), or `limit`. */
static unsigned next_set_bit(const uint64_t *bitmap, unsigned from, unsigned limit)
{
    for (unsigned at = from; at < limit; at = (at / 64 + 1) * 64) {
        uint64_t rest = bitmap[at / 64] >> (at % 64);
        if (rest) {
            at += (unsigned)__builtin_ctzll(rest);
            return at < limit ? at : limit;
        }
    }
    return limit;
}

static void set_bits(uint64_t *bitmap, unsigned from, unsigned limit)
{
    while (from < limit) {
        unsigned count = 64 - from % 64 < limit - from ? 64 - from % 64 : limit - from;
        bitmap[from / 64] |= (~UINT64_C(0) >> (64 - count)) << (from % 64);
        from += count;
    }
}

/* Points `run` at the page's next stretch of free cells, if it has one. */
static bool take_run(Collector *collector, Page *page, FreeRun *run)
{
    unsigned step = page->cell_size / HEAP_GRANULE;
    unsigned start = page->cursor;
    while (start + step <= PAGE_GRANULES && bit_is_set(page->marked, start))
        start += step;
    if (start + step > PAGE_GRANULES)
        return false;

    bool stressed = collector->stress_interval || collector->stress_fail_at;
    unsigned room = PAGE_GRANULES - start;
    if (room > RUN_BYTES / HEAP_GRANULE)
        room = RUN_BYTES / HEAP_GRANULE;
    unsigned length = stressed || room < step ? step : room - room % step;
    unsigned end = next_set_bit(page->marked, start, start + length);
    set_bits(page->used, start, end);
    page->cursor = (uint16_t)end;

    size_t bytes = (size_t)(end - start) * HEAP_GRANULE;
    run->next = page_start(collector, page) + (size_t)start * HEAP_GRANULE;
    run->end = run->next + bytes;
    fence_lower(run->next, bytes);
    if (page->dirty)
        memset(run->next, 0, bytes);
    collector->allocated += bytes;
    return true;
}

static void *alloc_small(Vm *vm, CellKind kind, unsigned size_class)
{
    Collector *collector = vm->heap.collector;
    FreeRun *run = &vm->heap.runs[kind][size_class];
    Page **pages = &collector->with_room[kind][size_class];
    while (run->next == run->end) {
        if (!*pages)
            *pages = take_page(collector, kind, size_class);
        if (!*pages)
            return NULL;
        if (!take_run(collector, *pages, run))
            *pages = (*pages)->next;
    }
    char *cell = run->next;
    run->next += class_sizes[size_class];
    return cell;
}

/* Large cells */

static void claim_pages(Collector *collector, uint32_t first, uint32_t from, uint32_t limit)
{
    for (uint32_t index = from; index < limit; index++) {
        Span *span = &collector->spans[index];
        if (span->dirty)
            memset(span_start(collector, index), 0, PAGE_BYTES);
        span->first = first;
        span->in_use = span->dirty = true;
    }
    collector->spans[first].pages = limit - first;
    collector->allocated += (size_t)(limit - from) << PAGE_SHIFT;
    collector->large_allocated += (size_t)(limit - from) << PAGE_SHIFT;
    if (limit > collector->span_count)
        collector->span_count = limit;
    if (limit > collector->most_spans)
        collector->most_spans = limit;
}

/* Takes `pages` from the front of the gap that `link` names. */
static void shrink_gap(Collector *collector, uint32_t *link, uint32_t pages)
{
    Span *gap = &collector->spans[*link - 1];
    if (gap->pages == pages) {
        *link = gap->next_gap;
        return;
    }
    gap[pages].pages = gap->pages - pages;
    gap[pages].next_gap = gap->next_gap;
    *link += pages;
}

/* Gathers neighbouring pages so that they go back to the kernel in one call. */
typedef struct Release {
    char *start, *end;
} Release;

static void release_page(Release *release, char *page)
{
    if (page != release->end) {
        size_t size = (size_t)(release->end - release->start);
        /* The pages are taken to be zero from now on, whether or not the kernel took them. */
        if (size && madvise(release->start, size, MADV_DONTNEED) != 0)
            memset(release->start, 0, size);
        release->start = page;
    }
    release->end = page ? page + PAGE_BYTES : NULL;
}

/* A cell that fits no gap takes new memory, so up to as much of the gaps' goes back. */
static void release_gaps(Collector *collector, uint32_t pages)
{
    Release release = { 0 };
    for (uint32_t gap = collector->first_gap; gap && pages;
         gap = collector->spans[gap - 1].next_gap) {
        uint32_t end = gap - 1 + collector->spans[gap - 1].pages;
        for (uint32_t index = gap - 1; index < end && pages; index++, pages--) {
            if (collector->spans[index].dirty)
                release_page(&release, span_start(collector, index));
            collector->spans[index].dirty = false;
        }
    }
    release_page(&release, NULL);
}

static void *alloc_large(Collector *collector, CellKind kind, size_t size)
{
    size_t bytes = round_up(size, PAGE_BYTES);
    if (bytes >> PAGE_SHIFT > LARGE_PAGES_MAX)
        return NULL;
    uint32_t pages = (uint32_t)(bytes >> PAGE_SHIFT);
    uint32_t *link = &collector->first_gap;
    for (int probes = 0; *link && collector->spans[*link - 1].pages < pages; probes++) {
        link = &collector->spans[*link - 1].next_gap;
        if (probes == GAP_PROBES_MAX && pages <= LARGE_PAGES_MAX - collector->span_count)
            break;
    }
    bool in_gap = *link && collector->spans[*link - 1].pages >= pages;
    uint32_t first = in_gap ? *link - 1 : collector->span_count;
    if (pages > LARGE_PAGES_MAX - first || !hold(collector, bytes))
        return NULL;
    if (in_gap)
        shrink_gap(collector, link, pages);
    else if (bytes >= ALLOWANCE_MIN)
        release_gaps(collector, pages);
    claim_pages(collector, first, first, first + pages);
    collector->spans[first].kind = (uint8_t)kind;
    return span_start(collector, first);
}

static bool grow_in_place(Collector *collector, const char *cell, size_t size)
{
    size_t offset = (size_t)(cell - collector->base);
    size_t settled = SMALL_REGION_BYTES + ((size_t)collector->settled_spans << PAGE_SHIFT);
    if (offset < settled || size > HEAP_REGION_BYTES - offset)
        return false;
    uint32_t first = (uint32_t)((offset - SMALL_REGION_BYTES) >> PAGE_SHIFT);
    uint32_t end = first + collector->spans[first].pages;
    uint32_t limit = first + (uint32_t)(round_up(size, PAGE_BYTES) >> PAGE_SHIFT);
    uint32_t *link = NULL;
    if (end < collector->span_count) {
        if (collector->spans[end].in_use || collector->spans[end].pages < limit - end)
            return false;
        link = &collector->first_gap;
        for (int probes = 0; *link != end + 1; probes++) {
            if (!*link || probes == GAP_PROBES_MAX)
                return false;
            link = &collector->spans[*link - 1].next_gap;
        }
    }
    if (!hold(collector, (size_t)(limit - end) << PAGE_SHIFT))
        return false;
    if (link)
        shrink_gap(collector, link, limit - end);
    claim_pages(collector, first, end, limit);
    return true;
}

static void *alloc_fenced(Vm *vm, CellKind kind, size_t size)
{
    if (holds_object(kind)) /* which may end in a trailer, or be read in whole words */
        size = round_up(size, sizeof(Value));
    unsigned size_class = size_class_of(size + FENCE_BYTES);
    char *cell = alloc_small(vm, kind, size_class);
    if (cell)
        fence_raise(cell + size, class_sizes[size_class] - size);
    return cell;
}

static void *try_alloc(Vm *vm, CellKind kind, size_t size)
{
    if (FENCE_BYTES > 0 && vm->heap.collector->stress_interval &&
        size <= SMALL_CELL_MAX - FENCE_BYTES)
        return alloc_fenced(vm, kind, size);
    if (size <= SMALL_CELL_MAX)
        return alloc_small(vm, kind, size_class_of(size));
    return alloc_large(vm->heap.collector, kind, size);
}

void *heap_alloc_slow(Vm *vm, CellKind kind, size_t size)
{
    Collector *collector = vm->heap.collector;
    if (size > PLAUSIBLE_SIZE_MAX) {
        vm_raise_with(vm, EXC_MEMORY_ERROR, VALUE_NULL);
        return NULL;
    }
    bool due = collector->allocated + size > collector->allowance;
    if (UNLIKELY(collector->stress_interval || collector->stress_fail_at)) {
        if (++collector->stress_count == collector->stress_fail_at)
            return out_of_memory(vm);
        due |=
            collector->stress_interval && collector->stress_count % collector->stress_interval == 0;
    }
    void *cell = due ? NULL : try_alloc(vm, kind, size);
    if (!cell) {
        heap_collect(vm);
        cell = try_alloc(vm, kind, size);
    }
    return cell ? cell : out_of_memory(vm);
}

size_t heap_cell_size(const Vm *vm, const void *cell)
{
    const Collector *collector = vm->heap.collector;
    size_t page = (size_t)((const char *)cell - collector->base) >> PAGE_SHIFT;
    if (page < SMALL_PAGES_MAX)
        return fence_distance(cell, collector->pages[page].cell_size);
    return (size_t)collector->spans[page - SMALL_PAGES_MAX].pages << PAGE_SHIFT;
}

void *heap_grow(Vm *vm, CellKind kind, void *cell, size_t used, size_t size)
{
    if (cell && (size <= heap_cell_size(vm, cell) || grow_in_place(vm->heap.collector, cell, size)))
        return cell;
    void *larger = heap_alloc(vm, kind, size);
    if (larger && cell)
        memcpy(larger, cell, used);
    return larger;
}

bool heap_pin(Vm *vm, const void *cell)
{
    Collector *collector = vm->heap.collector;
    if (collector->pin_count == collector->pin_capacity) {
        size_t capacity = 2 * collector->pin_capacity + 32;
        Value *pins = heap_grow(vm, CELL_VALUES, collector->pins,
                                collector->pin_count * sizeof *pins, capacity * sizeof *pins);
        if (!pins)
            return false;
        collector->pins = pins;
        collector->pin_capacity = capacity;
    }
    collector->pins[collector->pin_count++] = from_object(cell);
    return true;
}

/* Sweeping */

static void poison_dead_cells(const Collector *collector, const Page *page)
{
    unsigned step = page->cell_size / HEAP_GRANULE;
    if (memcmp(page->used, page->marked, sizeof page->used) == 0)
        return;
    for (unsigned at = 0; at + step <= PAGE_GRANULES; at += step) {
        if (!bit_is_set(page->used, at) || bit_is_set(page->marked, at))
            continue;
        char *cell = page_start(collector, page) + (size_t)at * HEAP_GRANULE;
        fence_lower(cell, page->cell_size);
        memset(cell, POISON, page->cell_size);
        fence_raise(cell, page->cell_size);
    }
}

/* Builds the lists lowest page first, which keeps the heap compact. Returns the live bytes. */
static size_t sweep_pages(Collector *collector)
{
    size_t live = 0;
    collector->free_pages = NULL;
    memset(collector->with_room, 0, sizeof collector->with_room);
    for (uint32_t index = collector->page_count; index-- > collector->settled_pages;) {
        Page *page = &collector->pages[index];
        Page **list = &collector->free_pages;
        if (page->cell_size) {
            if (collector->stress_interval)
                poison_dead_cells(collector, page);
            size_t cells = 0;
            for (int word = 0; word < BITMAP_WORDS; word++) {
                page->used[word] = page->marked[word];
                cells += page->marked[word] ? (size_t)__builtin_popcountll(page->marked[word]) : 0;
            }
            live += cells * page->cell_size;
            collector->live_untraced += holds_references(page->kind) ? 0 : cells * page->cell_size;
            page->dirty = true;
            page->cursor = 0;
            if (cells == 0) {
                page->cell_size = 0;
                collector->held -= PAGE_BYTES;
            } else if ((cells + 1) * page->cell_size > PAGE_BYTES) {
                continue;
            } else {
                list = &collector->with_room[page->kind][page->size_class];
            }
        }
        page->next = *list;
        *list = page;
    }
    return live;
}

/* Frees dead cells and links the gaps. Returns the live bytes. */
static size_t sweep_spans(Collector *collector)
{
    size_t live = 0;
    uint32_t *link = &collector->first_gap;
    uint32_t gap_start = collector->settled_spans;
    for (uint32_t index = gap_start; index < collector->span_count;) {
        Span *span = &collector->spans[index];
        uint32_t pages = span->pages;
        if (span->marked) {
            if (gap_start < index) {
                *link = gap_start + 1;
                collector->spans[gap_start].pages = index - gap_start;
                link = &collector->spans[gap_start].next_gap;
            }
            span->marked = false;
            live += (size_t)pages << PAGE_SHIFT;
            collector->live_untraced +=
                holds_references(span->kind) ? 0 : (size_t)pages << PAGE_SHIFT;
            gap_start = index + pages;
        } else if (span->in_use) {
            for (uint32_t page = 0; page < pages; page++)
                span[page].in_use = false;
            collector->held -= (size_t)pages << PAGE_SHIFT;
        }
        index += pages;
    }
    *link = 0;
    collector->span_count = gap_start;
    return live;
}

/* Keeps as much free memory as will soon be needed again, so that what the kernel counts stays
 * close to what the limit counts. */
static void release_spare_pages(Collector *collector, uint32_t span_count)
{
    size_t room = collector->limit > collector->held ? collector->limit - collector->held : 0;
    size_t spare =
        (collector->allowance < room / 2 ? collector->allowance : room / 2) >> PAGE_SHIFT;
    /* A region that has had no use since the last collection keeps none. */
    size_t spare_small = collector->allocated > collector->large_allocated ? spare : 0;
    size_t spare_large = collector->large_allocated > 0 ? spare : 0;
    Release release = { 0 };
    size_t kept = 0;
    for (Page *page = collector->free_pages; page; page = page->next) {
        if (page->dirty && ++kept > spare_small) {
            release_page(&release, page_start(collector, page));
            page->dirty = false;
        }
    }
    kept = 0;
    for (uint32_t index = 0; index < span_count || collector->spans[index].dirty; index++) {
        Span *span = &collector->spans[index];
        if (!span->in_use && span->dirty && ++kept > spare_large) {
            release_page(&release, span_start(collector, index));
            span->dirty = false;
        }
    }
    release_page(&release, NULL);
}

void heap_sweep(Vm *vm)
{
    Collector *collector = vm->heap.collector;
    uint32_t span_count = collector->span_count;
    collector->live_untraced = 0;
    collector->live = sweep_pages(collector) + sweep_spans(collector);
    /* A collection's work is in proportion to this, so its cost for each allocation is constant. */
    size_t work = collector->live - collector->live_untraced / 3 * 2 +
                  (size_t)(vm->stack_top - vm->stack_base) * sizeof(Value) +
                  (size_t)(vm->c_stack_base - (const char *)__builtin_frame_address(0));
    collector->allowance = work / 4 * 3 > ALLOWANCE_MIN ? work / 4 * 3 : ALLOWANCE_MIN;
    release_spare_pages(collector, span_count);
    collector->allocated = collector->large_allocated = 0;
}
