/* sandbox/engines/cpython/guest/launcher.c - starts Python's program with the worker inside. */
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sandbox/engines/cpython/guest/guest.h"

int main(int argc, char **argv)
{
    char self[PATH_MAX], library[PATH_MAX + sizeof ".so"], preload[48];
    if (argc < 1 || !realpath("/proc/self/exe", self))
        err(EXIT_FAILURE, "cannot find my own path");
    (void)snprintf(library, sizeof library, "%s.so", self);
    /* By descriptor, since LD_PRELOAD has no way to quote a space or a colon. */
    int fd = open(library, O_RDONLY);
    if (fd < 0)
        err(EXIT_FAILURE, "%s", library);
    (void)snprintf(preload, sizeof preload, "LD_PRELOAD=/proc/self/fd/%d", fd);

    char *const front[1 + GUEST_GUARD_COUNT] = { argv[0], GUEST_GUARD };
    char **arguments = calloc((size_t)argc + GUEST_GUARD_COUNT + 1, sizeof *arguments);
    if (arguments) {
        memcpy(mempcpy(arguments, front, sizeof front), argv + 1, (size_t)argc * sizeof *argv);
        execve(PYTHON_EXECUTABLE, arguments, (char *[]){ preload, NULL });
    }
    err(EXIT_FAILURE, "%s", PYTHON_EXECUTABLE);
}
