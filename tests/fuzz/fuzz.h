/* What every target defines, for libFuzzer or for replay.c to call. */
#pragma once
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* Returns 0, or aborts when the code under test has broken a promise. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define require(condition) \
    do { \
        if (!(condition)) { \
            (void)fprintf(stderr, "%s:%d: broken: %s\n", __FILE__, __LINE__, #condition); \
            abort(); \
        } \
    } while (0)

/* Lets the sanitizer see both ends. */
static inline void touch_ends(const char *data, size_t size)
{
    static volatile char sink;
    if (size)
        sink = (char)(sink ^ data[0] ^ data[size - 1]);
}
