#include "server/base/json_memory.h"

#include <malloc.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#define MALLOC_OVERHEAD 16

static _Thread_local bool allocation_failed;

/* A failed allocation jumps out of the parser, so each block is noted when it is made and again
 * when it is freed. Those noted an odd number of times are then what is left to free. */
static _Thread_local struct {
    JsonLoad *load; /* NULL outside the parser */
    jmp_buf escape;
    void **notes;
    size_t count, capacity;
} parsing;

static void make_room_for_note(void)
{
    if (parsing.count < parsing.capacity)
        return;
    size_t capacity = 2 * parsing.capacity + 64;
    void **notes = reallocarray(parsing.notes, capacity, sizeof *notes);
    if (!notes)
        longjmp(parsing.escape, 1);
    parsing.notes = notes;
    parsing.capacity = capacity;
}

static void note(void *memory, int64_t sign)
{
    JsonLoad *load = parsing.load;
    parsing.notes[parsing.count++] = memory;
    load->budget -= sign * ((int64_t)malloc_usable_size(memory) + MALLOC_OVERHEAD);
    load->over_budget |= load->budget < (int64_t)(parsing.count * sizeof memory);
}

static void *watched_malloc(size_t size)
{
    if (parsing.load)
        make_room_for_note();
    void *memory = malloc(size);
    allocation_failed |= !memory;
    if (parsing.load && !memory)
        longjmp(parsing.escape, 1);
    if (parsing.load)
        note(memory, 1);
    return memory;
}

static void watched_free(void *memory)
{
    if (parsing.load && memory) {
        make_room_for_note();
        note(memory, -1);
    }
    free(memory);
}

void json_memory_setup(void)
{
    json_set_alloc_funcs(watched_malloc, watched_free);
}

static int compare_addresses(const void *first, const void *second)
{
    uintptr_t a = (uintptr_t) * (void *const *)first, b = (uintptr_t) * (void *const *)second;
    return (a > b) - (a < b);
}

static void free_what_is_left(void)
{
    if (parsing.count)
        qsort(parsing.notes, parsing.count, sizeof *parsing.notes, compare_addresses);
    for (size_t i = 0; i < parsing.count; i++) {
        if (i + 1 < parsing.count && parsing.notes[i] == parsing.notes[i + 1])
            i++;
        else
            free(parsing.notes[i]);
    }
}

typedef struct {
    const char *at;
    size_t left;
} Input;

/* A spent budget ends the input. */
static size_t read_input(void *buffer, size_t size, void *context)
{
    Input *input = context;
    if (parsing.load->over_budget)
        return 0;
    size = size < input->left ? size : input->left;
    memcpy(buffer, input->at, size);
    input->at += size;
    input->left -= size;
    return size;
}

static json_t *load_or_escape(Input *input, size_t flags)
{
    if (setjmp(parsing.escape) == 0)
        return json_load_callback(read_input, input, flags, &parsing.load->error);
    parsing.load->no_memory = true;
    free_what_is_left();
    return NULL;
}

json_t *json_load_within(JsonLoad *load, const char *text, size_t size, size_t flags)
{
    parsing.load = load;
    json_t *value = load_or_escape(&(Input){ text, size }, flags);
    free(parsing.notes);
    memset(&parsing, 0, sizeof parsing);
    return value;
}

char *json_dump_whole(const json_t *value, size_t flags)
{
    allocation_failed = false;
    char *text = json_dumps(value, flags);
    if (!allocation_failed)
        return text;
    free(text);
    return NULL;
}
