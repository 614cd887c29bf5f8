/* cloche settings */
#include <stdlib.h>

#include "config/reference.h"
#include "server/cli/command.h"

static int print_settings(const CommandLine *line, const Settings *settings)
{
    (void)settings;
    if (command_line_option(line, "markdown"))
        settings_print_markdown(stdout);
    else if (command_line_option(line, "check"))
        puts("The settings are valid.");
    else
        settings_print_example(stdout);
    return EXIT_SUCCESS;
}

const Command settings_command = {
    .name = "settings",
    .operands = "",
    .summary = "Prints a settings file that explains every setting.",
    .options =
        (const Option[]){
            { "check", NULL, "only check the settings, as before a reload" },
            { "markdown", NULL, "print the reference as Markdown" },
            { 0 },
        },
    .run = print_settings,
};
