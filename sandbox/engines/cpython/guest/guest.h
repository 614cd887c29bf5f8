/* sandbox/engines/cpython/guest/guest.h - embedding a CPython that comes with no libpython.
 *
 * Its program holds the whole interpreter and exports the C API, for extension modules. So the
 * worker is built as a library, and a launcher starts that program with the library preloaded,
 * where it takes the place of main(). */
#pragma once

/* These come before the worker's own arguments, so that Python runs nothing if the loader should
 * pass over the library. */
#define GUEST_GUARD "-I", "-c", "raise SystemExit(1)"

enum {
    GUEST_GUARD_COUNT = 3
};
