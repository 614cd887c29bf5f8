/* Takes the place of sandbox/pool.h and server/base/tasks.h, with no process and no thread. */
#pragma once
#include "server/core/service.h"

/* A caller with the default settings, whose runs go to this pool. */
Caller pretend_caller(void);

/* Ends every run and does every task, until none is left. The runs' results come in turn from
 * `script`, in which lines of "--" divide them. Each has a letter for its status ('a' is the first
 * RunStatus, on native; 'A' on CPython) and a newline; then its output; and after a line of "-" the
 * text of its error, of its inspections and of each file that was to be collected. */
void pretend_run_all(Bytes script);
