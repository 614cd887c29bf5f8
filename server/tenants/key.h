/* API keys. Only their SHA-256 hashes are kept; a key has 256 random bits, so that is enough. */
#pragma once
#include <stdbool.h>

enum {
    KEY_SIZE = 72 /* with the NUL */
};

typedef struct {
    unsigned char bytes[32];
} KeyHash;

void key_generate(char out[KEY_SIZE]);

KeyHash key_hash(const char *key);

/* `hex` has passed check_key_hash(). */
KeyHash key_hash_from_hex(const char *hex);

/* Takes the same time wherever the two differ. */
bool key_hash_equal(const KeyHash *a, const KeyHash *b);
