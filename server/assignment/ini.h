/* Reads an assignment's settings file. As in Python's configparser, a value goes on over the lines
 * that are indented further than its name, so it can hold code. */
#pragma once
#include "server/files/tree.h"

/* [{"title", "line", "values": {NAME: {"line", "text"}}}], of which the first has the empty title
 * and what precedes any [title]. NULL on refusal. */
json_t *ini_read(const Entry *entry, Problem *problem);
