/* cloche doctor */
#include <stdlib.h>

#include "sandbox/doctor.h"
#include "server/cli/command.h"
#include "server/core/service.h"

static void print_probe(void *context, const Probe *probe)
{
    (void)context;
    printf("%-6s %-28s %s\n", probe->passed ? "ok" : "FAILED", probe->name, probe->detail);
    fflush(stdout);
}

static int examine(const CommandLine *line, const Settings *settings)
{
    (void)line;
    PoolOptions options;
    if (!pool_options_from_settings(settings, &options))
        return command_fail(EXIT_FAILURE, "out of memory");
    bool healthy = doctor_examine(&options, print_probe, NULL);
    pool_options_free(&options);
    puts(healthy ? "\nCloche can run programs safely here."
                 : "\nCloche cannot run programs safely here; see what failed above.");
    return healthy ? EXIT_SUCCESS : EXIT_FAILURE;
}

const Command doctor_command = {
    .name = "doctor",
    .operands = "",
    .summary = "Tries each protection and engine on this host.",
    .run = examine,
};
