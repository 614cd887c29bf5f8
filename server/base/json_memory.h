/* jansson's allocator. Its lexer and its printer overlook some failed allocations, and would go on
 * with a character missing, so these two calls stand in for its own. */
#pragma once
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t budget; /* the bytes that may still be taken */
    bool over_budget, no_memory;
    json_error_t error; /* why it failed, if for neither of those */
} JsonLoad;

void json_memory_setup(void);

/* NULL on failure. */
json_t *json_load_within(JsonLoad *load, const char *text, size_t size, size_t flags);

/* NULL when memory ran out. */
char *json_dump_whole(const json_t *value, size_t flags);
