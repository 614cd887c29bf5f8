#include "tests/sandbox/support.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sandbox/os/files.h"

void make_test_folder(char path[PATH_MAX])
{
    (void)snprintf(path, PATH_MAX, "/tmp/cloche-test-XXXXXX");
    ck_assert_ptr_nonnull(mkdtemp(path));
    ck_assert_int_eq(chmod(path, 0777), 0);
}

const char *path_in(const char *folder, const char *name)
{
    static char paths[4][PATH_MAX];
    static size_t next;
    char *path = paths[next++ % COUNT(paths)];
    ck_assert_int_lt(snprintf(path, PATH_MAX, "%s/%s", folder, name), PATH_MAX);
    return path;
}

void write_test_file(const char *path, Bytes content)
{
    char folder[PATH_MAX];
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        (void)snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        (void)mkdir(folder, 0755);
    }
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    ck_assert_msg(fd >= 0 && write_at(fd, content, 0), "cannot write %s", path);
    close(fd);
}

Pool *start_pool(PoolOptions options)
{
    char error[2048];
    if (!options.worker_dir)
        options.worker_dir = WORKER_DIR;
    Pool *pool = pool_create(&options, error, sizeof error);
    ck_assert_msg(pool, "%s", error);
    return pool;
}

Job job_of(Engine engine, const char *code)
{
    return (Job){
        .code = bytes_of(code),
        .engine = engine,
        .limits = { .cpu_ms = 20000,
                    .wall_ms = 100000,
                    .memory_mb = 256,
                    .output_kb = 1024,
                    .recursion = 1000000 },
    };
}

RunResult *run_job(Pool *pool, const Job *job)
{
    RunResult *result = NULL;
    ck_assert_int_eq(pool_run(pool, job, NULL, &result), SUBMIT_ACCEPTED);
    return result;
}

int run_tests(const char *name, TCase *tests, enum fork_status forking)
{
    Suite *suite = suite_create(name);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, forking);
    srunner_run_all(runner, CK_NORMAL);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
