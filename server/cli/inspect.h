/* Showing the inspections that `cloche run` was asked for. */
#pragma once
#include "sandbox/result.h"
#include "server/cli/command.h"

/* The inspection that an option of `cloche run` asks for, or NULL. */
const char *inspection_of_option(const char *option);

/* Writes the files and, without --json, the tables. False once a fault has been printed. */
bool inspections_show(const CommandLine *line, const Job *job, const RunResult *result);

/* False if the result has no bytecode. */
bool listing_show(FILE *out, const RunResult *result);
