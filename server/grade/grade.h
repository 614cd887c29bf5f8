/* POST /v1/grade: one program against many tests, each in a worker of its own. */
#pragma once
#include "server/core/work.h"

extern const WorkKind grade_kind;
