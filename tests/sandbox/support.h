/* tests/sandbox/support.h - what the sandbox's tests share. */
#pragma once
#include <check.h>
#include <limits.h>

#include "sandbox/pool.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* For printf's "%.*s". */
#define SHOW(bytes) \
    (int)((bytes).size < 1500 ? (bytes).size : 1500), (bytes).size ? (bytes).data : ""

#define assert_bytes(actual, text) \
    ck_assert_msg(bytes_equal(actual, bytes_of(text)), "%s is '%.*s', not '%s'", #actual, \
                  SHOW(actual), text)

#define assert_status(result, expected) \
    ck_assert_msg((result)->status == (expected), "%s, not %s: %.*s", \
                  run_status_name((result)->status), run_status_name(expected), \
                  SHOW((result)->err))

/* A new folder that any user may write. */
void make_test_folder(char path[PATH_MAX]);

/* Valid until the next call but three. */
const char *path_in(const char *folder, const char *name);

void write_test_file(const char *path, Bytes content);

/* With the workers of this build. */
Pool *start_pool(PoolOptions options);

/* With limits that a loaded machine does not reach. */
Job job_of(Engine engine, const char *code);

RunResult *run_job(Pool *pool, const Job *job);

/* Runs the tests and frees them. Returns the exit code. */
int run_tests(const char *name, TCase *tests, enum fork_status forking);
