/* Sets limits from what the model solutions cost. Where there are several, the dearest counts. */
#pragma once
#include "server/assignment/assignment.h"
#include "server/core/service.h"

/* Fills assignment->steps. Fails unless some model solution passes every test on `native`. */
bool model_calibrate(const Caller *caller, Assignment *assignment, Problem *problem);

/* Applies assignment->steps if there are any. Otherwise it sets the time limit of a package that
 * leaves that to be measured, and says in a warning what it did. */
bool model_settle_limits(const Caller *caller, Assignment *assignment, Problem *problem);
