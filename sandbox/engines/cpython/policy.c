/* sandbox/engines/cpython/policy.c - every system call open to a program on CPython.
 * Any other fails with EPERM, which Python raises as PermissionError: so do processes, sockets,
 * links, device nodes, inotify, memfds and System V IPC. Which paths may be opened is Landlock's
 * part. All workers share one user id, so nothing here may name another process. */
#include "sandbox/engines/cpython/cpython.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>

#define REFUSE FAIL(EPERM)

enum {
    THREAD_FLAGS = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SYSVSEM | CLONE_SIGHAND |
                   CLONE_THREAD | CLONE_SETTLS | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID,
    FORK_FLAGS = CLONE_CHILD_CLEARTID | CLONE_CHILD_SETTID | SIGCHLD,
    OPEN_KIND = O_PATH | O_ACCMODE,
    FUTEX_COMMAND = 0x7F,
    SOCKET_KIND = 0xF,
    /* Other processes' CPU clocks have negative ids. */
    LAST_PLAIN_CLOCK = CLOCK_TAI,
};

/* clang-format off */
static const SyscallRule rules[] = {
    /* Descriptors that it already has. */
    { "read", ALLOW }, { "readv", ALLOW }, { "pread64", ALLOW }, { "preadv", ALLOW },
    { "write", ALLOW }, { "writev", ALLOW }, { "pwrite64", ALLOW }, { "pwritev", ALLOW },
    { "preadv2", ALLOW }, { "pwritev2", ALLOW },
    { "lseek", ALLOW }, { "ftruncate", ALLOW }, { "getdents64", ALLOW },
    { "close", ALLOW }, { "close_range", ALLOW },
    { "dup", ALLOW }, { "dup2", ALLOW }, { "dup3", ALLOW },
    /* Not F_SETOWN, which signals any process; nor leases, notices, seals or larger pipes. */
    { "fcntl", ALLOW, { ARG_BELOW(1, F_SETFL + 1) } },
    { "fcntl", ALLOW, { ARG_IS(1, F_DUPFD_CLOEXEC) } },
    { "ioctl", ALLOW, { ARG_IS(1, FIOCLEX) } },
    { "ioctl", ALLOW, { ARG_IS(1, FIONCLEX) } },
    { "ioctl", ALLOW, { ARG_IS(1, FIONBIO) } },
    { "ioctl", ALLOW, { ARG_IS(1, FIONREAD) } },
    { "ioctl", ALLOW, { ARG_IS(1, TCGETS) } },
    { "ioctl", ALLOW, { ARG_IS(1, TIOCGWINSZ) } },

    /* Opening, in the ways that Landlock checks: it overlooks O_PATH and the access mode 3, and
     * its early versions let O_TRUNC empty a file that may only be read. */
    { "openat", ALLOW, { ARG_BITS(2, OPEN_KIND | O_TRUNC, O_RDONLY) } },
    { "openat", ALLOW, { ARG_BITS(2, OPEN_KIND, O_WRONLY) } },
    { "openat", ALLOW, { ARG_BITS(2, OPEN_KIND, O_RDWR) } },
    { "mkdir", ALLOW }, { "mkdirat", ALLOW }, { "rmdir", ALLOW },
    { "unlink", ALLOW }, { "unlinkat", ALLOW }, { "rename", ALLOW }, { "renameat", ALLOW },
    { "renameat2", ALLOW, { ARG_BELOW(4, RENAME_WHITEOUT) } },
    /* Looking. Landlock does not cover metadata, so these work on any path that can be named. */
    { "stat", ALLOW }, { "lstat", ALLOW }, { "fstat", ALLOW }, { "newfstatat", ALLOW },
    { "statx", ALLOW }, { "access", ALLOW }, { "faccessat", ALLOW }, { "faccessat2", ALLOW },
    { "readlink", ALLOW }, { "readlinkat", ALLOW },
    { "getcwd", ALLOW }, { "chdir", ALLOW }, { "fchdir", ALLOW }, { "umask", ALLOW },
    /* Nor does it cover changes to metadata, or locks, by which runs could signal each other.
     * shutil.copy and sqlite3 make these calls in passing, so they do nothing rather than fail. */
    { "chmod", PRETEND }, { "fchmod", PRETEND }, { "fchmodat", PRETEND, BUT_FOR_ZYGOTE },
    { "utimensat", PRETEND }, { "flock", PRETEND },
    { "fcntl", PRETEND, { ARG_IS(1, F_GETLK) } },
    { "fcntl", PRETEND, { ARG_IS(1, F_SETLK) } },
    { "fcntl", PRETEND, { ARG_IS(1, F_SETLKW) } },
    { "listxattr", FAIL(ENOTSUP) }, { "llistxattr", FAIL(ENOTSUP) },
    { "flistxattr", FAIL(ENOTSUP) },
    /* Scratch files need not reach the disk, and space may not be reserved past the size limit. */
    { "fsync", PRETEND }, { "fdatasync", PRETEND }, { "msync", PRETEND },
    { "fallocate", FAIL(EOPNOTSUPP) },

    /* Memory. Anonymous shared mappings and huge pages would escape the count of resident pages. */
    { "mmap", ALLOW, { ARG_BITS(3, MAP_TYPE | MAP_HUGETLB, MAP_PRIVATE) } },
    { "mmap", ALLOW, { ARG_BITS(3, MAP_TYPE | MAP_HUGETLB | MAP_ANONYMOUS, MAP_SHARED) } },
    { "munmap", ALLOW }, { "mremap", ALLOW }, { "mprotect", ALLOW }, { "brk", ALLOW },
    { "madvise", ALLOW, { ARG_BELOW(2, MADV_FREE + 1) } },
    { "madvise", ALLOW, { ARG_IS(2, MADV_HUGEPAGE) } },

    /* Threads, and no processes. clone3 hides its flags in memory; glibc falls back to clone. */
    { "clone", ALLOW, { ARG_IS(0, THREAD_FLAGS) } },
    { "clone3", FAIL(ENOSYS) },
    { "set_robust_list", ALLOW }, { "rseq", ALLOW }, { "sched_yield", ALLOW },
    { "exit", ALLOW }, { "exit_group", ALLOW }, { "wait4", ALLOW },
    /* Not the priority-inheriting kinds, which name other threads by id. */
    { "futex", ALLOW, { ARG_BITS(1, FUTEX_COMMAND, FUTEX_WAIT) } },
    { "futex", ALLOW, { ARG_BITS(1, FUTEX_COMMAND, FUTEX_WAKE) } },
    { "futex", ALLOW, { ARG_BITS(1, FUTEX_COMMAND, FUTEX_WAIT_BITSET) } },
    { "futex", ALLOW, { ARG_BITS(1, FUTEX_COMMAND, FUTEX_WAKE_BITSET) } },

    /* Waiting, and the connected pair that asyncio wakes itself with. */
    { "poll", ALLOW }, { "ppoll", ALLOW }, { "select", ALLOW }, { "pselect6", ALLOW },
    { "epoll_create1", ALLOW }, { "epoll_ctl", ALLOW }, { "epoll_wait", ALLOW },
    { "epoll_pwait", ALLOW }, { "pipe2", ALLOW },
    { "socketpair", ALLOW, { ARG_IS(0, AF_UNIX), ARG_BITS(1, SOCKET_KIND, SOCK_STREAM) } },
    { "sendto", ALLOW, { ARG_IS(4, 0) } },
    { "recvfrom", ALLOW }, { "getsockname", ALLOW }, { "getpeername", ALLOW },
    { "shutdown", ALLOW },

    /* Time. */
    { "clock_gettime", ALLOW, { ARG_BELOW(0, LAST_PLAIN_CLOCK + 1) } },
    { "clock_getres", ALLOW, { ARG_BELOW(0, LAST_PLAIN_CLOCK + 1) } },
    { "clock_nanosleep", ALLOW, { ARG_BELOW(0, LAST_PLAIN_CLOCK + 1) } },
    { "gettimeofday", ALLOW }, { "time", ALLOW }, { "times", ALLOW }, { "getrusage", ALLOW },
    { "alarm", ALLOW }, { "setitimer", ALLOW }, { "getitimer", ALLOW },

    /* Signals, to itself alone. */
    { "kill", REFUSE, { ARG_IS_NOT(0, OWN_PID) }, BUT_FOR_ZYGOTE },
    { "tgkill", REFUSE, { ARG_IS_NOT(0, OWN_PID) }, BUT_FOR_ZYGOTE },
    { "rt_sigaction", ALLOW }, { "rt_sigprocmask", ALLOW }, { "rt_sigreturn", ALLOW },
    { "rt_sigpending", ALLOW }, { "rt_sigtimedwait", ALLOW }, { "sigaltstack", ALLOW },
    { "pause", ALLOW }, { "restart_syscall", ALLOW },

    /* About itself. Hard limits cannot be raised; a core limit of 0 would allow dumps to a pipe. */
    { "prlimit64", ALLOW, { ARG_IS(0, 0), ARG_IS(2, 0) } },
    { "prlimit64", ALLOW, { ARG_IS(0, 0), ARG_BELOW(1, RLIMIT_CORE) } },
    { "prlimit64", ALLOW, { ARG_IS(0, 0), ARG_IS(1, RLIMIT_AS) } },
    { "prctl", ALLOW, { ARG_IS(0, PR_SET_NAME) } },
    { "prctl", ALLOW, { ARG_IS(0, PR_GET_NAME) } },
    { "sched_getaffinity", ALLOW, { ARG_IS(0, 0) } },
    { "sched_getaffinity", FAIL(ENOSYS), { ARG_IS_NOT(0, 0) } },
    { "getpid", ALLOW }, { "getppid", ALLOW }, { "gettid", ALLOW }, { "getuid", ALLOW },
    { "geteuid", ALLOW }, { "getgid", ALLOW }, { "getegid", ALLOW }, { "getgroups", ALLOW },
    { "getresuid", ALLOW }, { "getresgid", ALLOW }, { "getpgrp", ALLOW },
    { "uname", ALLOW }, { "sysinfo", ALLOW }, { "getrandom", ALLOW },

    /* What it takes to make a worker and lock it down, and to reap it. */
    { "clone", REFUSE, { ARG_IS(0, FORK_FLAGS) }, BUT_FOR_ZYGOTE },
    { "prctl", REFUSE, { ARG_IS(0, PR_SET_PDEATHSIG) }, BUT_FOR_ZYGOTE },
    { "memfd_create", REFUSE, BUT_FOR_ZYGOTE }, { "eventfd2", REFUSE, BUT_FOR_ZYGOTE },
    { "landlock_create_ruleset", REFUSE, BUT_FOR_ZYGOTE },
    { "landlock_add_rule", REFUSE, BUT_FOR_ZYGOTE },
    { "landlock_restrict_self", REFUSE, BUT_FOR_ZYGOTE },
    { "sendmsg", REFUSE, BUT_FOR_ZYGOTE }, { "seccomp", REFUSE, BUT_FOR_ZYGOTE },
    { "signalfd4", REFUSE, BUT_FOR_ZYGOTE }, { "waitid", REFUSE, BUT_FOR_ZYGOTE },

    /* No Python function makes these, so whoever does is no ordinary program. */
    { "ptrace", KILL }, { "process_vm_readv", KILL }, { "process_vm_writev", KILL },
    { "mount", KILL }, { "pivot_root", KILL }, { "bpf", KILL }, { "perf_event_open", KILL },
    { "userfaultfd", KILL }, { "io_uring_setup", KILL }, { "keyctl", KILL },

    /* Last, since it is left out where Landlock does not govern it. */
    { "truncate", ALLOW },
};
/* clang-format on */

SyscallPolicy cpython_policy(int landlock_abi)
{
    size_t count = sizeof rules / sizeof *rules - (landlock_abi < LANDLOCK_ABI_TRUNCATE);
    return (SyscallPolicy){ rules, count, REFUSE };
}
