/* Trace, profile, coverage and bytecode, from a worker's text to the fields of a reply. */
#pragma once
#include <jansson.h>

#include "sandbox/result.h"
#include "server/base/problem.h"

/* Adds to *inspect what the object's "inspect" field asks for. */
bool inspections_parse(const json_t *object, unsigned *inspect, Problem *problem);

/* An object with a field for each inspection that the job asked for. The worker is not trusted, so
 * one that is missing or not of the documented shape is null. NULL when memory ran out. */
json_t *inspections_of(const RunResult *result);

/* Adds one run's coverage to a total, which starts as NULL. False when memory ran out. */
bool coverage_merge(json_t **total, const json_t *coverage);

/* Sets coverage["lcov"] to the same figures as an LCOV tracefile. */
bool coverage_add_lcov(json_t *coverage);
