/* cloche manual: the manual page, from the tables of commands and settings. */
#include <stdlib.h>

#include "config/reference.h"
#include "server/cli/command.h"

static const char head[] =
    ".TH CLOCHE 1 \"\" \"Cloche " CLOCHE_VERSION "\"\n"
    ".nh\n"
    ".ad l\n"
    ".SH NAME\n"
    "cloche \\- run and grade other people's Python safely\n"
    ".SH SYNOPSIS\n"
    ".B cloche\n"
    "COMMAND [OPTIONS]\n"
    ".SH DESCRIPTION\n"
    "Cloche runs each Python program in a locked-down process of its own, under limits that the\n"
    "program cannot catch. It does so as an HTTP service or from the command line, and needs no\n"
    "privileges.\n"
    ".SH COMMANDS\n";

static const char about_settings[] =
    ".SH SETTINGS\n"
    "Each is a line under [SECTION] in the settings file, the variable CLOCHE_SECTION_NAME, or "
    "the\n"
    "flag \\-\\-SECTION.NAME, and a later way wins. Defaults are shown.\n";

static const char tail[] =
    ".SH EXIT STATUS\n"
    "0 for success, 1 for a failure, and 2 for a wrong command line or setting, unless the "
    "command\n"
    "says otherwise.\n"
    ".SH SEE ALSO\n"
    "The whole manual, in share/doc/cloche under the prefix of this installation.\n";

/* Prints the text so that roff takes none of it for a request or an escape. */
static void print_text(const char *text)
{
    fputs("\\&", stdout);
    for (; *text; text++) {
        switch (*text) {
        case '\\':
            fputs("\\e", stdout);
            break;
        case '-':
            fputs("\\-", stdout);
            break;
        case '`':
            fputs("\\(ga", stdout);
            break;
        case '\n':
            fputs("\n\\&", stdout);
            break;
        default:
            putchar(*text);
        }
    }
}

static void print_entry(const char *prefix, const char *name, const char *joint, const char *value,
                        const char *help)
{
    printf(".TP\n\\fB%s", prefix);
    print_text(name);
    fputs("\\fR", stdout);
    if (value && *value) {
        fputs(joint, stdout);
        print_text(value);
    }
    putchar('\n');
    print_text(help);
    putchar('\n');
}

static void print_command(const Command *command)
{
    printf(".SS cloche %s [OPTIONS] ", command->name);
    print_text(command->operands);
    putchar('\n');
    print_text(command->summary);
    putchar('\n');
    const Option *option;
    for (size_t i = 0; (option = command_option_at(command, i)); i++)
        print_entry("\\-\\-", option->name, " ", option->value, option->help);
}

static void print_setting(void *context, const char *section, bool starts_section,
                          const SettingDef *def)
{
    (void)context;
    if (starts_section)
        printf(".SS [%s]\n", section);
    print_entry("", def->name, " = ", def->default_text, def->help);
}

static int print_manual(const CommandLine *line, const Settings *settings)
{
    (void)line, (void)settings;
    fputs(head, stdout);
    for (const Command *const *command = commands; *command; command++)
        if (!(*command)->is_internal)
            print_command(*command);
    fputs(about_settings, stdout);
    settings_visit(print_setting, NULL);
    fputs(tail, stdout);
    return EXIT_SUCCESS;
}

const Command manual_command = {
    .name = "manual",
    .operands = "",
    .summary = "Prints the manual page, for `man -l -`.",
    .run = print_manual,
    .ignores_settings = true,
    .is_internal = true,
};
