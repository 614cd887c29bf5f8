/* sandbox/pool/watchdog.h - holds a running attempt to its limits, by what the kernel says.
 * A stop has two stages: the worker is asked to say where it is and exit, and then it is killed. */
#pragma once
#include "sandbox/pool/attempt.h"

void watchdog_start(Attempt *attempt);

/* Call at attempt->look_at, which it sets anew. */
void watchdog_look(Attempt *attempt, uint64_t now);

/* Skips the first stage. */
void watchdog_kill(Attempt *attempt);
