/* What each name in assignment.ini means. `sections` is what ini_read() gave, or NULL. */
#pragma once
#include "server/assignment/loader.h"

/* Those that say how the other files are read. */
bool settings_before_tests(Loader *loader, const json_t *sections);

/* The rest: for the whole assignment, and then for its tests, in the order written. */
bool settings_apply(Loader *loader, const json_t *sections);
