/* Taking text apart, and showing text that may hold anything. */
#pragma once
#include <jansson.h>
#include <stdio.h>

#include "server/base/text.h"

/* What follows the first `count` bytes, and those bytes; of fewer if there are fewer. */
Bytes bytes_after(Bytes text, size_t count);
Bytes bytes_before(Bytes text, size_t count);

bool bytes_start_with(Bytes text, const char *prefix);
bool bytes_end_with(Bytes text, const char *suffix);
const char *bytes_find(Bytes text, const char *part);

Bytes without_bom(Bytes text);
Bytes trim_end(Bytes text); /* of white space */
Bytes trim(Bytes text);

/* At most `size` bytes from the start, not ending inside a character. */
Bytes clip(Bytes text, size_t size);

/* Takes the next word. False at the end. */
bool take_word(Bytes *rest, Bytes *word);

/* Takes what precedes `separator`, and that too; or all, which leaves `rest->data` NULL. */
Bytes take_until(Bytes *rest, const char *separator);

bool has_word(Bytes text, Bytes word);

/* Line `number`, from 1, with its line end if `whole`. Its data is NULL if there is none. */
Bytes line_at(Bytes text, size_t number, bool whole);

/* Writes valid UTF-8 in which control characters other than LF, characters that cannot be seen
 * and bytes that are not UTF-8 stand as Python's escapes. It is safe for a terminal and for XML. */
void print_visible(FILE *out, Bytes text);

/* The same, with LF escaped too, and no more than about 100 bytes from around offset `focus`. */
void print_excerpt(FILE *out, Bytes text, size_t focus);

/* The same, quoted so that spaces at the ends show. */
void print_quoted(FILE *out, Bytes text, size_t focus);

size_t common_prefix(Bytes a, Bytes b);

/* Text that is written through `file`. */
typedef struct {
    FILE *file;
    char *data;
    size_t size;
} Draft;

bool draft_open(Draft *draft);

/* Closes `file`. On true the caller frees `data`; on false, memory ran out and `data` is NULL. */
bool draft_close(Draft *draft);

/* Closes it and frees it. NULL when memory ran out. */
json_t *draft_to_json(Draft *draft);
