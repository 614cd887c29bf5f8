/* sandbox/pool/janitor.h - removes scratch folders on a thread of its own, since a program can
 * make that slow and the watchdog must not wait. */
#pragma once
#include "sandbox/pool/scratch.h"

typedef struct Janitor Janitor;

Janitor *janitor_start(WorkerUser user);

/* The folder's worker must be dead or dying. */
void janitor_remove(Janitor *janitor, const char *folder);

/* Finishes its work first. Accepts NULL. */
void janitor_stop(Janitor *janitor);
