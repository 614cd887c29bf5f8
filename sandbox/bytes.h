/* sandbox/bytes.h - a view of bytes that may hold NULs and need not be UTF-8. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* Owns nothing. `data` may be NULL when `size` is 0. */
typedef struct {
    const char *data;
    size_t size;
} Bytes;

static inline Bytes bytes_of(const char *text)
{
    return (Bytes){ text, text ? strlen(text) : 0 };
}

static inline bool bytes_equal(Bytes a, Bytes b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}
