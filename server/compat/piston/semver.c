#include "server/compat/piston/semver.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

enum {
    PARTS = 3,
    PART_DIGITS_MAX = 5,
};

/* What one more in the last part that is given adds to the order, by the number of parts given. */
static const uint64_t steps[PARTS + 1] = { 1000000000000000, 10000000000, 100000, 1 };

/* A version that may stop short, as 3.11 or 3.x do. */
typedef struct {
    uint64_t least;
    int given;
} Partial;

/* The first version that differs from it within its first `parts` parts. */
static uint64_t after(Partial version, int parts)
{
    parts = parts < version.given ? parts : version.given;
    return version.least - version.least % steps[parts] + steps[parts];
}

static bool read_partial(const char **at, Partial *version)
{
    *version = (Partial){ 0 };
    *at += strspn(*at, " v=");
    for (int part = 0; part < PARTS; part++) {
        size_t digits = strspn(*at, DIGITS);
        if (digits > PART_DIGITS_MAX || (!digits && !strspn(*at, "xX*")))
            return false;
        if (digits && version->given == part)
            version->least += strtoull(*at, NULL, 10) * steps[++version->given];
        *at += digits ? digits : 1;
        if (**at != '.' || part == PARTS - 1)
            break;
        ++*at;
    }
    if (**at == '-' || **at == '+')
        *at += strcspn(*at, " |");
    return !**at || **at == ' ' || **at == '|';
}

uint64_t semver_order(const char *version)
{
    Partial parsed;
    read_partial(&version, &parsed);
    return parsed.least;
}

/* Narrows [*least, *limit) by the comparator at `*at`, and moves past it. */
static bool read_comparator(const char **at, uint64_t *least, uint64_t *limit)
{
    char sign = strspn(*at, "<>~^") ? *(*at)++ : '=';
    bool or_equal = **at == '=';
    *at += sign == '~' && **at == '>';
    Partial version;
    if (!read_partial(at, &version))
        return false;

    uint64_t from = version.least, to = after(version, PARTS);
    if (sign == '>') {
        from = or_equal ? from : to;
        to = UINT64_MAX;
    } else if (sign == '<') {
        to = or_equal ? to : from;
        from = 0;
    } else if (sign == '~') {
        to = after(version, 2);
    } else if (sign == '^') {
        to = after(version, from >= steps[1] ? 1 : from >= steps[2] ? 2 : PARTS);
    } else if (strncmp(*at + strspn(*at, " "), "- ", 2) == 0) {
        *at += strspn(*at, " ") + 1;
        if (!read_partial(at, &version))
            return false;
        to = after(version, PARTS);
    }
    *least = from > *least ? from : *least;
    *limit = to < *limit ? to : *limit;
    return true;
}

bool semver_satisfies(const char *version, const char *range)
{
    uint64_t order = semver_order(version);
    for (bool satisfied = false;; range += 2) {
        uint64_t least = 0, limit = UINT64_MAX;
        while (*(range += strspn(range, " ")) && strncmp(range, "||", 2) != 0)
            if (!read_comparator(&range, &least, &limit))
                return false;
        satisfied |= least <= order && order < limit;
        if (!*range)
            return satisfied;
    }
}
