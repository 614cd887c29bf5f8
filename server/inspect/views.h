/* Inspections for people. Each takes a field of inspections_of() that is not null. */
#pragma once
#include <jansson.h>
#include <stdio.h>

#include "sandbox/result.h"

/* For a terminal: the source, with figures and bars beside it. */
void show_profile(FILE *out, const json_t *profile, const Job *job);
void show_coverage(FILE *out, const json_t *coverage, const Job *job);

/* A page that needs no script and no other file. Calls fold; those that lead to the end are open.
 */
void write_trace_page(FILE *out, const json_t *trace, const Job *job, const RunResult *result);

/* The text of one of the job's files, without a byte order mark; empty if there is none. */
Bytes job_source(const Job *job, const char *file);
