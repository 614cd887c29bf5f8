/* A sandboxed process may not open gcov's files, and often ends by a signal. So before main() its
 * counters become a shared mapping of a file, which takes no system call to keep up. Run with
 * WRITE_COUNTERS set, the program hands what has gathered there to gcov and exits. */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

extern char counters_start[], counters_end[];

__attribute__((constructor)) static void share_counters(void)
{
    size_t size = (size_t)(counters_end - counters_start);
    char program[PATH_MAX] = "", path[PATH_MAX + 16];
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        return;
    (void)snprintf(path, sizeof path, "%s.counters", program);
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0) /* a copy of the program, which counts for nothing */
        return;
    if (ftruncate(file, (off_t)size) != 0 || mmap(counters_start, size, PROT_READ | PROT_WRITE,
                                                  MAP_SHARED | MAP_FIXED, file, 0) == MAP_FAILED) {
        perror(path);
        _exit(EXIT_FAILURE);
    }
    close(file);
    if (getenv("WRITE_COUNTERS"))
        exit(EXIT_SUCCESS);
}
