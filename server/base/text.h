/* Bytes as text and back: base64, UTF-8, lines and random names. */
#pragma once
#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>

#include "sandbox/bytes.h"

enum {
    UUID_SIZE = 37,      /* with the NUL */
    SHA256_HEX_SIZE = 65 /* likewise */
};

/* Decodes standard base64, with or without padding, skipping white space. Returns NULL if the text
 * is not base64 (errno EINVAL) or memory ran out. The caller frees the result, which ends in NUL.
 */
char *base64_decode(const char *text, size_t length, size_t *size);

/* These return a new JSON string, or NULL when memory ran out. */
json_t *json_base64(const void *data, size_t size);
json_t *json_text(const char *data, size_t size); /* with U+FFFD for what is not UTF-8 */
json_t *json_c_text(const char *text);            /* the same; JSON null for NULL */

/* Takes the next line, without its LF, CRLF or CR. False at the end, with `line` empty. */
bool take_line(Bytes *rest, Bytes *line);

bool is_utf8(const char *data, size_t size);

/* A random (version 4) UUID. */
void uuid_generate(char out[UUID_SIZE]);

void sha256_hex(const void *data, size_t size, char out[SHA256_HEX_SIZE]);

/* A JSON string's bytes; none for anything else. */
Bytes json_bytes(const json_t *string);
