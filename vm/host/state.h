/* What the host layer keeps for one VM. */
#pragma once
#include "runtime/state.h"

/* The part that holds no references. */
typedef struct HostFacts {
    bool has_run, seeded;
    bool tolerates_missing; /* a name that only CPython has is, for now, just absent */
    int64_t seed;
    size_t file_bytes;
    uint32_t file_count;
    ClocheResult result;
} HostFacts;

/* A CELL_VALUES cell. */
typedef struct HostState {
    HostFacts *facts;
    Dict *library;       /* the library modules loaded so far, whoever asked for them */
    Dict *files;         /* normalised path -> File */
    List *descriptors;   /* by number: a Channel, or None */
    List *exit_handlers; /* from atexit: (function, args, keywords) */
    List *result_cells;  /* keeps alive what the result points to */
    Dict *unbound_names; /* those that an `import *` would have bound in CPython, or NULL */
    Value main_filename;
    Value default_import, default_excepthook;
} HostState;
