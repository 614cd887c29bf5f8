#include "server/cli/command.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const Option config_option = { "config", "FILE", "the settings file; also CLOCHE_CONFIG" };
static const Option setting_option = { "SECTION.NAME", "VALUE",
                                       "any setting; `cloche settings` lists them" };

int command_fail(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("cloche: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return status;
}

const Option *command_option_at(const Command *command, size_t index)
{
    static const Option *const shared[] = { &config_option, &setting_option };
    for (const Option *option = command->options; option && option->name; option++)
        if (index-- == 0)
            return option;
    return !command->ignores_settings && index < sizeof shared / sizeof *shared ? shared[index]
                                                                                : NULL;
}

const Option *command_find_option(const Command *command, const char *name)
{
    const Option *option;
    for (size_t i = 0; (option = command_option_at(command, i)); i++)
        if (option == &setting_option ? strchr(name, '.') != NULL : strcmp(option->name, name) == 0)
            break;
    return option;
}

static bool add_setting(CommandLine *line, const char *flag, const char *name, const char *value)
{
    SettingFlag *flags = (SettingFlag *)line->sources.flags;
    char *copy = strdup(name);
    if (copy)
        flags[line->sources.flag_count++] = (SettingFlag){ flag, copy, value };
    return copy || command_fail(false, "out of memory");
}

/* Reads --name, --name=value or --name value, and leaves `*arguments` on the last word used. */
static bool read_option(CommandLine *line, char ***arguments)
{
    const char *flag = **arguments, *value = strchr(flag, '=');
    char name[128];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(flag + 2, "="), flag + 2);
    const Option *option = flag[1] == '-' ? command_find_option(line->command, name) : NULL;
    if (!option)
        return command_fail(false, "unknown option %s; see `cloche %s --help`", flag,
                            line->command->name);
    if (value && !option->value)
        return command_fail(false, "--%s takes no value", name);
    value = value ? value + 1 : option->value ? *++*arguments : "";
    if (!value)
        return command_fail(false, "--%s needs a value: %s", name, option->value);

    if (option == &config_option)
        line->sources.file = value;
    else if (option == &setting_option || option->setting)
        return add_setting(line, flag, option->setting ? option->setting : name, value);
    else
        line->options[line->option_count++] = (GivenOption){ option, value };
    return true;
}

bool command_line_parse(CommandLine *line, const Command *command, char **arguments)
{
    size_t most = 1;
    while (arguments[most - 1])
        most++;
    *line = (CommandLine){
        .command = command,
        .options = calloc(most, sizeof *line->options),
        .operands = calloc(most, sizeof *line->operands),
        .sources = { .environment = environ, .flags = calloc(most, sizeof(SettingFlag)) },
    };
    if (!line->options || !line->operands || !line->sources.flags)
        return command_fail(false, "out of memory");

    for (bool only_operands = false; *arguments; arguments++) {
        const char *word = *arguments;
        if (only_operands || word[0] != '-' || word[1] == '\0')
            line->operands[line->operand_count++] = word;
        else if (strcmp(word, "--") == 0)
            only_operands = true;
        else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
            line->wants_help = true;
        else if (!read_option(line, &arguments))
            return false;
    }
    if (line->wants_help || (line->operand_count >= command->least_operands &&
                             line->operand_count <= command->most_operands))
        return true;
    return command_fail(false, "usage: cloche %s [OPTIONS] %s", command->name, command->operands);
}

void command_line_free(CommandLine *line)
{
    for (size_t i = 0; i < line->sources.flag_count; i++)
        free((char *)line->sources.flags[i].name);
    free((SettingFlag *)line->sources.flags);
    free(line->options);
    free(line->operands);
}

const char *command_line_option(const CommandLine *line, const char *name)
{
    for (size_t i = line->option_count; i-- > 0;)
        if (strcmp(line->options[i].option->name, name) == 0)
            return line->options[i].value;
    return NULL;
}

static void print_option(const Option *option, FILE *out)
{
    char form[64];
    snprintf(form, sizeof form, "--%s %s", option->name, option->value ? option->value : "");
    fprintf(out, "  %-22s %s\n", form, option->help);
}

void command_print_help(const Command *command, FILE *out)
{
    fprintf(out, "Usage: cloche %s [OPTIONS] %s\n\n%s\n\nOptions:\n", command->name,
            command->operands, command->summary);
    const Option *option;
    for (size_t i = 0; (option = command_option_at(command, i)); i++)
        print_option(option, out);
}
