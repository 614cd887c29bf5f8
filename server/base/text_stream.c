#include "server/base/text_stream.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char **data;
    size_t *size;
    size_t capacity;
    bool failed;
} Sink;

static ssize_t append(void *cookie, const char *text, size_t size)
{
    Sink *sink = cookie;
    size_t needed = *sink->size + size + 1;
    if (needed > sink->capacity) {
        size_t capacity = needed > 2 * sink->capacity ? needed : 2 * sink->capacity;
        char *larger = realloc(*sink->data, capacity);
        sink->failed |= !larger;
        if (!larger)
            return 0;
        *sink->data = larger;
        sink->capacity = capacity;
    }
    memcpy(*sink->data + *sink->size, text, size);
    *sink->size += size;
    (*sink->data)[*sink->size] = '\0';
    return (ssize_t)size;
}

/* Enough for ftell(). */
static int tell(void *cookie, off64_t *offset, int whence)
{
    if (*offset != 0 || whence == SEEK_SET)
        return -1;
    *offset = (off64_t) * ((Sink *)cookie)->size;
    return 0;
}

static int finish(void *cookie)
{
    Sink *sink = cookie;
    append(sink, "", 0); /* an empty text has its NUL too */
    bool failed = sink->failed;
    free(sink);
    return failed ? EOF : 0;
}

FILE *text_stream_open(char **data, size_t *size)
{
    *data = NULL;
    *size = 0;
    Sink *sink = malloc(sizeof *sink);
    if (!sink)
        return NULL;
    *sink = (Sink){ data, size };
    FILE *stream = fopencookie(
        sink, "w", (cookie_io_functions_t){ .write = append, .seek = tell, .close = finish });
    if (!stream)
        free(sink);
    return stream;
}

/* Reading from a stream that is open only for writing is an error. */
void text_stream_fail(FILE *stream)
{
    (void)fgetc(stream);
}
