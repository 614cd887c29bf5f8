/* Reading the records of an inspection whose shape has been checked, and showing their text. */
#pragma once
#include <jansson.h>
#include <stdio.h>

#include "server/base/text.h"

/* 0 if absent. */
static inline long long row_number(const json_t *row, const char *name)
{
    return json_integer_value(json_object_get(row, name));
}

/* Empty if absent. */
static inline const char *row_text(const json_t *row, const char *name)
{
    const char *text = json_string_value(json_object_get(row, name));
    return text ? text : "";
}

/* With every control character but a tab replaced, so that it stays text on one line. */
void write_for_terminal(FILE *out, Bytes text);
