#include "server/store/document_cache.h"

#include <pthread.h>
#include <string.h>

#include "server/base/text.h"

enum {
    ENTRIES_MAX = 16,
    BYTES_MAX = 32 << 20,
};

typedef struct {
    char digest[SHA256_HEX_SIZE];
    json_t *document;
    size_t size;
} Entry;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Entry entries[ENTRIES_MAX]; /* the latest used first */
static size_t count, bytes;

static void put_first(Entry entry, size_t vacant)
{
    memmove(entries + 1, entries, vacant * sizeof *entries);
    entries[0] = entry;
}

json_t *document_cache_find(const char *digest)
{
    json_t *document = NULL;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < count && !document; i++) {
        if (strcmp(entries[i].digest, digest) == 0) {
            document = json_incref(entries[i].document);
            put_first(entries[i], i);
        }
    }
    pthread_mutex_unlock(&lock);
    return document;
}

void document_cache_add(const char *digest, json_t *document, size_t size)
{
    Entry entry = { "", json_incref(document), size };
    snprintf(entry.digest, sizeof entry.digest, "%s", digest);
    pthread_mutex_lock(&lock);
    while (count == ENTRIES_MAX || (count > 0 && bytes + size > BYTES_MAX)) {
        bytes -= entries[--count].size;
        json_decref(entries[count].document);
    }
    put_first(entry, count++);
    bytes += size;
    pthread_mutex_unlock(&lock);
}
