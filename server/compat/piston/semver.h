/* Version ranges, as npm writes them: *, 3.x, 3.11.2, ^3.9, ~3.11, >=3.9 <4, 3.9 - 3.12, a || b. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* A number that sorts as the versions do. What follows the third part is ignored. */
uint64_t semver_order(const char *version);

/* False too if the range is malformed. */
bool semver_satisfies(const char *version, const char *range);
