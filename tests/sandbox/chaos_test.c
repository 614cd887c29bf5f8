/* Kills the pool's own workers and zygotes at random while it is busy. Every job must get exactly
 * one result, no result may be another job's, and the pool must come out whole. */
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/sandbox/family.h"
#include "tests/sandbox/support.h"

enum {
    JOBS = 600,
    JOBS_A_WORKER_KILL = 6,
    JOBS_A_ZYGOTE_KILL = 150,
    JOBS_A_CANCELLATION = 25,
};

typedef struct {
    char code[128], expected[16];
    Job job;
    RunId id;
    bool cancelled;
    RunResult *result;
} Task;

static Task tasks[JOBS];
static atomic_uint finished;
static unsigned seed = 1;

static void store(void *context, RunResult *result)
{
    Task *task = context;
    ck_assert_ptr_null(task->result);
    task->result = result;
    finished++;
}

static pid_t random_child(pid_t parent)
{
    Children children = children_of(parent);
    return children.count ? children.pids[(size_t)rand_r(&seed) % children.count] : 0;
}

/* A worker may end and its id be reused at any moment, so pin the process and then check whose
 * child it is. */
static bool kill_random_child(pid_t parent)
{
    pid_t pid = parent ? random_child(parent) : 0;
    int fd = pid ? (int)syscall(SYS_pidfd_open, pid, 0) : -1;
    if (fd < 0)
        return false;
    bool killed =
        parent_of(pid) == parent && syscall(SYS_pidfd_send_signal, fd, SIGKILL, 0, 0) == 0;
    close(fd);
    return killed;
}

static void submit(Pool *pool, Task *task, int number)
{
    (void)snprintf(task->code, sizeof task->code,
                   "open('f', 'w').write('%d')\nsum(range(50000))\nprint(open('f').read())",
                   number);
    (void)snprintf(task->expected, sizeof task->expected, "%d\n", number);
    task->job = job_of(number % 2 ? ENGINE_CPYTHON : ENGINE_AUTO, task->code);
    Submission submission = { &task->job, NULL, store, task, .patient = true };
    ck_assert_int_eq(pool_submit(pool, &submission, &task->id), SUBMIT_ACCEPTED);
}

/* True if the job was given up, which takes four lost workers. */
static bool check(const Task *task)
{
    const RunResult *result = task->result;
    if (result->status == RUN_OK) {
        assert_bytes(result->out, task->expected);
        return false;
    }
    if (task->cancelled && result->status == RUN_CANCELLED)
        return false;
    ck_assert_msg(result->status == RUN_INTERNAL_ERROR, "%s: %.*s", run_status_name(result->status),
                  SHOW(result->err));
    return true;
}

START_TEST(no_kill_is_taken_for_a_verdict)
{
    char scratch[PATH_MAX];
    make_test_folder(scratch);
    size_t descriptors = count_entries("/proc/self/fd");
    Pool *pool =
        start_pool((PoolOptions){ .workers = 4, .zygote_runs = 100, .scratch_dir = scratch });
    unsigned workers_killed = 0, zygotes_killed = 0, harmed = 0;
    for (unsigned i = 0; i < JOBS; i++) {
        eventually(i < finished + 12);
        submit(pool, &tasks[i], (int)i);
        if (i % JOBS_A_WORKER_KILL == 0)
            workers_killed += kill_random_child(random_child(getpid()));
        if (i % JOBS_A_ZYGOTE_KILL == JOBS_A_ZYGOTE_KILL / 2)
            zygotes_killed += kill_random_child(getpid());
        if ((tasks[i].cancelled = i % JOBS_A_CANCELLATION == 0))
            pool_cancel(pool, tasks[i].id);
    }
    eventually(finished == JOBS && pool_stats(pool).ready);
    PoolStats stats = pool_stats(pool);
    ck_assert(stats.running == 0 && stats.sleeping == 0 && stats.queued == 0);
    pool_destroy(pool);

    for (Task *task = tasks; task < tasks + JOBS; task++) {
        harmed += check(task);
        result_free(task->result);
    }
    ck_assert(workers_killed > 10 && zygotes_killed > 0);
    ck_assert_uint_le(4 * harmed, workers_killed + 4 * zygotes_killed);
    ck_assert_uint_eq(children_of(getpid()).count, 0);
    ck_assert_uint_eq(count_entries("/proc/self/fd"), descriptors);
    ck_assert_int_eq(rmdir(scratch), 0);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("chaos");
    tcase_set_timeout(tests, 240);
    tcase_add_test(tests, no_kill_is_taken_for_a_verdict);
    return run_tests("chaos", tests, CK_FORK);
}
