/* What the files of jobe/ share. */
#pragma once
#include "server/compat/translate.h"

#define JOBE_LANGUAGE "python3"

/* Its request is a run's, as jobe_translate() makes it, and its result is Jobe's. */
extern const WorkKind jobe_kind;

/* The run for a `run_spec`, still without the stored files; NULL on refusal. */
json_t *jobe_translate(const Caller *caller, const json_t *spec, Problem *problem);

/* The result that tells CodeRunner to blame the server, and not the student. */
json_t *jobe_overloaded(const char *reason);
