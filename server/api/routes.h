/* All that the daemon serves. */
#pragma once
#include "server/http/exchange.h"
#include "server/jobs/jobs.h"

/* Ends in NULL. */
extern const Route *const route_tables[];

/* Ends in a row with no work. */
extern const JobKind job_kinds[];
