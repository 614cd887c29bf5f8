/* Unpacks additional_files in memory. */
#pragma once
#include <jansson.h>

#include "sandbox/bytes.h"
#include "server/base/problem.h"

/* Adds each file of the archive to `files`, as a run's content, unless its name is there already.
 * Sizes are counted as the bytes come out, whatever the archive claims. */
bool zip_unpack(Bytes zip, size_t most_each, size_t most_in_all, json_t *files, Problem *problem);
