/* Counts the tests in unittest and doctest source by reading it, so that the count does not rest on
 * the word of a process that runs the submission. */
#pragma once
#include <jansson.h>

#include "sandbox/bytes.h"

/* An array of "Class.test_method" for the classes that derive straight from a TestCase; NULL when
 * memory ran out. `complete` is false if the module may have more, such as inherited ones. */
json_t *unittest_cases(Bytes source, bool *complete);

size_t doctest_example_count(Bytes text);
