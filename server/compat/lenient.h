/* Reads values as loosely as the web frameworks of the other services do. */
#pragma once
#include <jansson.h>

#include "sandbox/bytes.h"
#include "server/base/problem.h"

/* A finite number, or a string that holds one. On false `*out` is as it was. */
bool lenient_number(const json_t *value, double *out);

/* Anything is true but NULL, null, false, 0, and the strings that spell those. */
bool lenient_truth(const json_t *value);

/* True for NULL, null, and a string of white space. */
bool lenient_is_blank(const json_t *value);

/* The rest return a new value, or NULL when memory ran out. */

/* A string, number or boolean as a string, and "" for NULL or null. Refuses the rest by `name`. */
json_t *lenient_string(json_t *value, const char *name, Problem *problem);

/* Decodes up to the padding, skipping what is outside the alphabet. The result is a string of any
 * bytes, which a run takes as content but which cannot be printed as JSON. */
json_t *lenient_base64(Bytes text, bool url_safe_too);

/* An object of the fields of application/x-www-form-urlencoded, as strings of any bytes. */
json_t *lenient_form(Bytes body, Problem *problem);
