/* The last few JSON documents that were read, by the hash of their text, so that a burst of
 * gradings shares one parsed copy of its assignment. Any thread may call these. */
#pragma once
#include <jansson.h>

/* A new reference, or NULL. */
json_t *document_cache_find(const char *digest);

/* `size` is that of the text. */
void document_cache_add(const char *digest, json_t *document, size_t size);
