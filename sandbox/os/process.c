#include "sandbox/os/process.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "sandbox/os/files.h"

static uint64_t microseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000 + (uint64_t)time.tv_nsec / 1000;
}

static uint64_t read_clock(clockid_t clock)
{
    struct timespec time = { 0 };
    (void)clock_gettime(clock, &time);
    return microseconds(time);
}

uint64_t now_us(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

uint64_t thread_cpu_us(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

bool process_cpu_us(pid_t pid, uint64_t *cpu_us)
{
    clockid_t clock;
    struct timespec time;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &time) != 0)
        return false;
    *cpu_us = microseconds(time);
    return true;
}

bool process_status(pid_t pid, ProcessStatus *status)
{
    enum {
        FIELD_STATE = 3,
        FIELD_THREADS = 20,
        FIELD_VIRTUAL_BYTES = 23,
        FIELD_RESIDENT_PAGES = 24,
    };
    char path[32], text[1024];
    (void)snprintf(path, sizeof path, "/proc/%d/stat", (int)pid);
    /* The process's name may hold anything, so start from the bracket that ends it. */
    const char *at = read_text(path, text, sizeof text) ? strrchr(text, ')') : NULL;
    for (int field = FIELD_STATE; at && (at = strchr(at, ' ')); field++) {
        at++;
        if (field == FIELD_STATE) {
            status->state = *at;
        } else if (field == FIELD_THREADS) {
            status->threads = strtoul(at, NULL, 10);
        } else if (field == FIELD_VIRTUAL_BYTES) {
            status->virtual_kb = strtoull(at, NULL, 10) / 1024;
        } else if (field == FIELD_RESIDENT_PAGES) {
            status->resident_kb = strtoull(at, NULL, 10) * (uint64_t)getpagesize() / 1024;
            return true;
        }
    }
    return false;
}

/* The number at `position` in a cgroup file; 0 or less if it is absent or means "no limit". */
static long long cgroup_number(const char *folder, const char *name, int position)
{
    char path[PATH_MAX + 32], text[64];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    if (!read_text(path, text, sizeof text))
        return 0;
    const char *at = position == 0 ? text : strchr(text, ' ');
    return at ? strtoll(at, NULL, 10) : 0;
}

static void limit_cores(HostBudget *budget, long long quota, long long period)
{
    if (quota > 0 && period > 0 && (quota - 1) / period < budget->cores)
        budget->cores = (unsigned)((quota - 1) / period + 1);
}

static void limit_memory(HostBudget *budget, long long bytes)
{
    if (bytes > 0 && (uint64_t)bytes < budget->memory_bytes)
        budget->memory_bytes = (uint64_t)bytes;
}

void host_budget_apply_cgroup(HostBudget *budget, const char *mount, const char *group)
{
    char folder[PATH_MAX];
    if ((size_t)snprintf(folder, sizeof folder, "%s%s", mount, group) >= sizeof folder)
        return;
    for (;;) {
        limit_cores(budget, cgroup_number(folder, "cpu.max", 0),
                    cgroup_number(folder, "cpu.max", 1));
        limit_cores(budget, cgroup_number(folder, "cpu.cfs_quota_us", 0),
                    cgroup_number(folder, "cpu.cfs_period_us", 0));
        limit_memory(budget, cgroup_number(folder, "memory.max", 0));
        limit_memory(budget, cgroup_number(folder, "memory.limit_in_bytes", 0));
        char *last = strrchr(folder + strlen(mount), '/');
        if (!last)
            return;
        *last = '\0';
    }
}

HostBudget host_budget(void)
{
    cpu_set_t allowed;
    long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    HostBudget budget = {
        .cores = cores > 0 ? (unsigned)cores : 1,
        .memory_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)getpagesize(),
    };
    /* Each line is "id:controllers:group". Version 2 names no controllers and has one mount. */
    char text[8192];
    if (!read_text("/proc/self/cgroup", text, sizeof text))
        return budget;
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        (void)strsep(&line, ":");
        const char *controllers = strsep(&line, ":");
        if (!line)
            continue;
        char mount[256];
        (void)snprintf(mount, sizeof mount, "/sys/fs/cgroup/%s", controllers);
        host_budget_apply_cgroup(&budget, mount, line);
    }
    return budget;
}
