/* sandbox/doctor.h - finds out which protections and engines this host gives, by trying each. */
#pragma once
#include "sandbox/pool.h"

typedef struct {
    const char *name; /* "seccomp", "cpython: network" */
    bool passed;
    const char *detail; /* what was seen; after a failure, also how to mend it */
} Probe;

/* `probe` is valid only during the call. */
typedef void ProbeCallback(void *context, const Probe *probe);

/* Starts a pool of its own and reports each probe in turn, on the calling thread. The probes
 * touch only files and processes that they made. True if at least one engine works and every
 * protection of the engines that work held. */
bool doctor_examine(const PoolOptions *options, ProbeCallback *report, void *context);
