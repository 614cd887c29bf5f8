/* Expected beside actual, as an HTML table of the lines around their first difference. */
#pragma once
#include "server/grade/compare.h"

/* Lines count as the same if `how` accepts one for the other. Prints nothing if all do. */
void print_html_diff(FILE *out, Comparison how, Bytes expected, Bytes actual);
