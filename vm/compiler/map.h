/* A hash map in an arena, from a nonzero word to a word. All zero is the empty map. */
#pragma once
#include "compiler/arena.h"

typedef struct {
    uint64_t key;
    union {
        void *pointer;
        uint64_t number;
    };
} MapEntry;

typedef struct {
    MapEntry *entries;
    uint32_t count, capacity;
} Map;

/* NULL if absent. */
MapEntry *map_find(const Map *map, uint64_t key);

/* The entry for `key`, with a value of zero if it is new. Valid until the next insertion. */
MapEntry *map_insert(Arena *arena, Map *map, uint64_t key);

static inline uint64_t mix_word(uint64_t word)
{
    word = (word ^ (word >> 32)) * 0x9E3779B97F4A7C15U;
    word = (word ^ (word >> 29)) * 0x9E3779B97F4A7C15U;
    return word ^ (word >> 32);
}
