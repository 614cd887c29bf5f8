/* sandbox/engines/native/policy.c - every system call open to a worker of the native VM.
 * Any other kills the process. Output and results go through memory that is already mapped, and so
 * is the heap: without mmap or mprotect, no executable memory can appear. */
#include "sandbox/engines/native/policy.h"

#include <sys/mman.h>
#include <time.h>

#include "sandbox/worker/engine.h"

static const SyscallRule rules[] = {
    /* Wait for the job. */
    { "read", ALLOW, { ARG_IS(0, WORKER_WAKE_FD) } },
    /* Return the VM's free pages; and malloc, for the C libraries' scratch space. */
    { "madvise", ALLOW, { ARG_IS(2, MADV_DONTNEED) } },
    { "brk", ALLOW },
    /* The `time` and `random` modules. Other processes' CPU clocks have negative ids. */
    { "clock_gettime", ALLOW, { ARG_BELOW(0, CLOCK_PROCESS_CPUTIME_ID + 1) } },
    { "clock_nanosleep", ALLOW, { ARG_IS(0, CLOCK_MONOTONIC) } },
    { "restart_syscall", ALLOW },
    { "getrandom", ALLOW },
    /* Return from the stop signal's handler. */
    { "rt_sigreturn", ALLOW },
    { "exit_group", ALLOW },
#ifdef CLOCHE_SANITIZED
    /* The sanitizers' own allocator. */
    { "mmap", ALLOW, { ARG_BITS(2, PROT_EXEC, 0) } },
    { "munmap", ALLOW },
    { "sigaltstack", ALLOW },
#endif
};

SyscallPolicy native_policy(void)
{
    return (SyscallPolicy){ rules, sizeof rules / sizeof *rules, KILL };
}
