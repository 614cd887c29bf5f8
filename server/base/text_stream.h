/* Text that is written to memory through a stream. */
#pragma once
#include <stdio.h>

/* As open_memstream(), which drops what it has no memory for and reports nothing. Here that sets
 * the stream's error and fails fclose(). The caller frees `*data` in either case. */
FILE *text_stream_open(char **data, size_t *size);

/* Sets the stream's error, for a writer that could not make what it had to write. */
void text_stream_fail(FILE *stream);
