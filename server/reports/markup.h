/* Students' text and scores in HTML and XML. */
#pragma once
#include <stdio.h>

#include "sandbox/bytes.h"

/* As print_visible(), and fit for an element or a quoted attribute. */
void print_markup(FILE *out, Bytes text);

/* Writes `before` as it is, then the text as markup, then `after` as it is. */
void print_between(FILE *out, const char *before, const char *text, const char *after);
