#include "server/tenants/key.h"

#include <sodium.h>
#include <string.h>

/* The prefix lets people and secret scanners tell a key from its hash. */
#define KEY_PREFIX "cloche_"

void key_generate(char out[KEY_SIZE])
{
    unsigned char bits[32];
    randombytes_buf(bits, sizeof bits);
    sodium_bin2hex(stpcpy(out, KEY_PREFIX), KEY_SIZE - strlen(KEY_PREFIX), bits, sizeof bits);
}

KeyHash key_hash(const char *key)
{
    KeyHash hash;
    crypto_hash_sha256(hash.bytes, (const unsigned char *)key, strlen(key));
    return hash;
}

KeyHash key_hash_from_hex(const char *hex)
{
    KeyHash hash;
    if (sodium_hex2bin(hash.bytes, sizeof hash.bytes, hex, strlen(hex), NULL, NULL, NULL) != 0)
        randombytes_buf(hash.bytes, sizeof hash.bytes); /* Matches no key. */
    return hash;
}

bool key_hash_equal(const KeyHash *a, const KeyHash *b)
{
    return sodium_memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}
