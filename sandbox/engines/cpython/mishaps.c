/* sandbox/engines/cpython/mishaps.c - notes when a program arranges its own death.
 * The daemon takes any other SIGKILL or SIGTERM for the host's doing, and runs the job again. A
 * program that goes round these functions gains nothing: it gets no verdict. */
#include "sandbox/engines/cpython/cpython.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/syscall.h>

static int (*signal_thread)(pthread_t, int);
static bool active;

bool mishaps_install(void)
{
    *(void **)&signal_thread = dlsym(RTLD_NEXT, "pthread_kill");
    if (!signal_thread)
        PyErr_SetString(PyExc_OSError, "cannot find pthread_kill");
    return signal_thread;
}

void mishaps_activate(void)
{
    active = true;
}

void mishaps_note_write(ssize_t result)
{
    if (active && result < 0 && (errno == ENOSPC || errno == EDQUOT))
        report_mishap(MISHAP_FULL_DISK);
}

static void note_signal(int signal_number)
{
    if (active && is_killing_signal(signal_number))
        report_mishap(MISHAP_OWN_KILL);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

int kill(pid_t pid, int signal_number)
{
    note_signal(signal_number);
    return (int)syscall(SYS_kill, pid, signal_number);
}

int raise(int signal_number)
{
    note_signal(signal_number);
    return (int)syscall(SYS_tgkill, getpid(), gettid(), signal_number);
}

int pthread_kill(pthread_t thread, int signal_number)
{
    note_signal(signal_number);
    return signal_thread(thread, signal_number);
}

/* The kernel holds a hard limit on CPU time with SIGKILL. */
int prlimit(pid_t pid, enum __rlimit_resource resource, const struct rlimit *limit,
            struct rlimit *previous)
{
    if (limit && resource == RLIMIT_CPU)
        note_signal(SIGKILL);
    return (int)syscall(SYS_prlimit64, pid, resource, limit, previous);
}

int setrlimit(__rlimit_resource_t resource, const struct rlimit *limit)
{
    return prlimit(0, resource, limit, NULL);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
