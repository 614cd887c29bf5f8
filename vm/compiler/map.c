#include "compiler/map.h"

enum {
    FIRST_CAPACITY = 8
};

/* The table's address seeds the hash, so that keys cannot be chosen to collide. */
static MapEntry *probe(const Map *map, uint64_t key)
{
    for (uint64_t at = mix_word(key ^ (uintptr_t)map->entries);; at++) {
        MapEntry *entry = &map->entries[at & (map->capacity - 1)];
        if (entry->key == key || entry->key == 0)
            return entry;
    }
}

MapEntry *map_find(const Map *map, uint64_t key)
{
    MapEntry *entry = map->count ? probe(map, key) : NULL;
    return entry && entry->key ? entry : NULL;
}

static bool grow(Arena *arena, Map *map)
{
    Map larger = { .count = map->count,
                   .capacity = map->capacity ? map->capacity * 2 : FIRST_CAPACITY };
    larger.entries = ARENA_ARRAY(arena, MapEntry, larger.capacity);
    if (!larger.entries)
        return false;
    for (uint32_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].key)
            *probe(&larger, map->entries[i].key) = map->entries[i];
    }
    *map = larger;
    return true;
}

MapEntry *map_insert(Arena *arena, Map *map, uint64_t key)
{
    if (map->count >= map->capacity / 4 * 3 && !grow(arena, map))
        return NULL;
    MapEntry *entry = probe(map, key);
    map->count += entry->key == 0;
    entry->key = key;
    return entry;
}
