/* Finds what an assignment bans by reading the source. It is a teaching rule: where it cannot tell
 * whether a name is the built-in, it lets it pass. */
#pragma once
#include <jansson.h>

#include "sandbox/bytes.h"

/* Each is an array of names, or NULL. */
typedef struct {
    const json_t *modules, *builtins, *methods;
} Bans;

typedef struct {
    size_t line;      /* 0 if nothing banned is used */
    const char *kind; /* "module", "built-in" or "method" */
    const char *name;
} BannedUse;

/* The first use. */
BannedUse bans_find_use(const Bans *bans, Bytes source);

enum {
    BANNED_NAMES_MAX = 64 /* in each array */
};
