/* sandbox/engines/cpython/guest/entry.c - runs the worker's main() in place of Python's. */
#include <dlfcn.h>
#include <stdlib.h>

#include "sandbox/engines/cpython/guest/guest.h"

typedef int Main(int argc, char **argv);
typedef int Start(Main *main, int argc, char **argv, void *init, void *fini, void *loader_fini,
                  void *stack_end);

Main main;
Start __libc_start_main; /* NOLINT(bugprone-reserved-identifier): the C library's, overridden */

static int guest_main(int argc, char **argv)
{
    if (argc <= GUEST_GUARD_COUNT || unsetenv("LD_PRELOAD") != 0)
        return EXIT_FAILURE;
    argv[GUEST_GUARD_COUNT] = argv[0];
    return main(argc - GUEST_GUARD_COUNT, argv + GUEST_GUARD_COUNT);
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
int __libc_start_main(Main *pythons_main, int argc, char **argv, void *init, void *fini,
                      void *loader_fini, void *stack_end)
{
    (void)pythons_main;
    Start *start = (Start *)dlsym(RTLD_NEXT, "__libc_start_main");
    if (!start)
        abort();
    return start(guest_main, argc, argv, init, fini, loader_fini, stack_end);
}
