#include "objects/text/repertoire.h"

#include <stddef.h>

/* Where each run of unassigned characters starts, and then where it has ended. */
static const uint32_t edges[] = {
#include "objects/text/assigned.def"
};

bool char_is_assigned(uint32_t character)
{
    if (character < edges[0])
        return true;
    size_t passed = 0, end = sizeof edges / sizeof *edges;
    while (passed < end) {
        size_t middle = (passed + end) / 2;
        if (edges[middle] <= character)
            passed = middle + 1;
        else
            end = middle;
    }
    return passed % 2 == 0;
}
