/* The forms that a class's results take. Each reads them one at a time, and keeps whatever a
 * student wrote as text. Each returns false, with errno set, if it could not read or make
 * something; the caller looks at the stream for errors in writing. */
#pragma once
#include "server/classroom/results.h"

typedef bool Report(FILE *out, const Results *results);

Report report_json, report_csv, report_junit, report_html, report_lcov;

/* For a terminal: a row for each submission, and a summary. */
Report report_table;

/* The same, but with the verdict and the feedback of each test. */
Report report_feedback;

/* Gradescope's results.json, for the one submission that there is. */
Report report_gradescope;

/* Writes FOLDER/NAME/results.json for each submission. */
bool report_gradescope_folder(const char *folder, const Results *results);
