#include "tools/support.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", program_invocation_short_name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(2);
}

char *read_whole_file(const char *path, size_t *size)
{
    char *contents = NULL, chunk[BUFSIZ];
    FILE *file = fopen(path, "rb"), *copy = file ? open_memstream(&contents, size) : NULL;
    for (size_t count; copy && (count = fread(chunk, 1, sizeof chunk, file)) > 0;)
        fwrite(chunk, 1, count, copy);
    if (!copy || ferror(file) || ferror(copy) || fclose(copy) != 0)
        fail("cannot read %s: %s", path, strerror(errno));
    fclose(file);
    return contents;
}
