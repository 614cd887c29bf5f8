/* Grading over HTTP: against the tests in the request, or against a stored assignment, which is a
 * grading's request without its `code`. */
#pragma once
#include "server/core/work.h"
#include "server/http/exchange.h"

Handler post_grade;

/* Takes either form of request. Its prepare blocks when the request names an assignment. */
extern const WorkKind grading_kind;

bool grading_names_assignment(const json_t *request);

/* A new reference to `request`, or to a copy that names the version which is now the latest, so
 * that a job is graded by the assignment as it stood when it was sent. Blocks. */
json_t *grading_pin_version(const Caller *caller, json_t *request, Problem *problem);

/* Refuses an assignment that no submission could be graded against. */
bool grading_check_assignment(const Caller *caller, json_t *assignment, Problem *problem);
