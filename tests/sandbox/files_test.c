/* The daemon's dealings with files: clean-up, collection, and the cgroup's limits. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sandbox/os/files.h"
#include "sandbox/os/process.h"
#include "sandbox/pool/scratch.h"
#include "sandbox/pool/storage.h"
#include "tests/sandbox/support.h"

static char folder[PATH_MAX];

static void set_up(void)
{
    act_as_worker(&(WorkerUser){ 65534, 65534, geteuid() == 0 }); /* root would ignore modes */
    make_test_folder(folder);
    ck_assert_int_eq(chdir(folder), 0);
    write_test_file("outside/file", bytes_of("bait"));
    write_test_file("run/file", bytes_of("mine"));
    ck_assert(symlink("../outside", "run/folder-link") == 0 &&
              symlink("../outside/file", "run/link") == 0 && mkfifo("run/fifo", 0600) == 0);
}

static void tear_down(void)
{
    remove_tree(folder);
    act_as_daemon(&(WorkerUser){ .differs = geteuid() == 0 });
}

START_TEST(clean_up_copes_with_depth_and_modes_and_follows_no_link)
{
    ck_assert_int_eq(chdir("run"), 0);
    for (int depth = 0; depth < 2500; depth++) {
        ck_assert(mkdir("closed", 0) == 0 && mkdir("d", 0300) == 0 && chdir("d") == 0);
        close(creat("f", 0));
    }
    ck_assert_int_eq(chdir(folder), 0);
    ck_assert(remove_tree("run"));
    ck_assert_int_ne(access("run", F_OK), 0);
    ck_assert_int_eq(access("outside/file", F_OK), 0);
}
END_TEST

START_TEST(only_regular_files_within_the_folder_are_collected)
{
    const char *names[] = { "link", "folder-link/file", "fifo", "absent", "file/x", "file" };
    Job job = { .collect = names, .collect_count = COUNT(names) };
    RunResult result = { 0 };
    ck_assert_int_eq(scratch_collect("run", &job, 4, &result), COLLECT_DONE);
    ck_assert_uint_eq(result.file_count, 1);
    assert_bytes(result.files[0].content, "mine");
    result_reset(&result);
    ck_assert_int_eq(scratch_collect("run", &job, 3, &result), COLLECT_TOO_LARGE);
}
END_TEST

START_TEST(the_tightest_cgroup_above_us_sets_the_budget)
{
    write_test_file("v2/a/cpu.max", bytes_of("250000 100000\n"));
    write_test_file("v2/a/b/cpu.max", bytes_of("max 100000\n"));
    write_test_file("v2/a/b/memory.max", bytes_of("2000\n"));
    write_test_file("v2/memory.max", bytes_of("max\n"));
    HostBudget budget = { 64, 1 << 30 };
    host_budget_apply_cgroup(&budget, "v2", "/a/b");
    ck_assert(budget.cores == 3 && budget.memory_bytes == 2000);

    write_test_file("v1/cpu.cfs_quota_us", bytes_of("50000\n"));
    write_test_file("v1/cpu.cfs_period_us", bytes_of("100000\n"));
    write_test_file("v1/memory.limit_in_bytes", bytes_of("9223372036854771712\n"));
    host_budget_apply_cgroup(&budget, "v1", "/not/mounted");
    ck_assert(budget.cores == 1 && budget.memory_bytes == 2000);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("files");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, clean_up_copes_with_depth_and_modes_and_follows_no_link);
    tcase_add_test(tests, only_regular_files_within_the_folder_are_collected);
    tcase_add_test(tests, the_tightest_cgroup_above_us_sets_the_budget);
    return run_tests("files", tests, CK_FORK);
}
