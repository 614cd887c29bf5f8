#include "server/cli/inspect.h"

#include <errno.h>

#include "server/inspect/inspections.h"
#include "server/inspect/rows.h"
#include "server/inspect/views.h"

const char *inspection_of_option(const char *option)
{
#define X(id, name) \
    if (strcmp(option, name) == 0) \
        return name;
    INSPECTIONS(X)
#undef X
    return strcmp(option, "lcov") == 0 ? "coverage" : NULL;
}

static void write_lines(FILE *out, const char *text)
{
    for (Bytes rest = bytes_of(text), line; take_line(&rest, &line); fputc('\n', out))
        write_for_terminal(out, line);
}

bool listing_show(FILE *out, const RunResult *result)
{
    json_t *inspections = inspections_of(result);
    bool has_listing = json_is_string(json_object_get(inspections, "bytecode"));
    write_lines(out, row_text(inspections, "bytecode"));
    json_decref(inspections);
    return has_listing;
}

/* The inspection that the option needs; NULL if the option is absent, or after saying why not. */
static const json_t *wanted(const CommandLine *line, const json_t *inspections, const char *option)
{
    const char *name = inspection_of_option(option);
    const json_t *value =
        command_line_option(line, option) ? json_object_get(inspections, name) : NULL;
    if (json_is_null(value))
        command_fail(0, "this run gave no %s", name);
    return json_is_null(value) ? NULL : value;
}

static bool close_file(FILE *out, const char *path)
{
    bool failed = !out || ferror(out);
    if ((out && fclose(out) != 0) || failed)
        return command_fail(false, "cannot write %s: %s", path, strerror(errno));
    return true;
}

static bool write_files(const CommandLine *line, const json_t *inspections, const Job *job,
                        const RunResult *result)
{
    const json_t *trace = wanted(line, inspections, "trace");
    FILE *out = trace ? fopen(command_line_option(line, "trace"), "we") : NULL;
    if (out)
        write_trace_page(out, trace, job, result);
    if (trace && !close_file(out, command_line_option(line, "trace")))
        return false;
    const json_t *coverage = wanted(line, inspections, "lcov");
    out = coverage ? fopen(command_line_option(line, "lcov"), "we") : NULL;
    if (out)
        fputs(row_text(coverage, "lcov"), out);
    return !coverage || close_file(out, command_line_option(line, "lcov"));
}

bool inspections_show(const CommandLine *line, const Job *job, const RunResult *result)
{
    json_t *inspections = inspections_of(result);
    if (!inspections)
        return command_fail(false, "out of memory");
    const json_t *value;
    if (!command_line_option(line, "json")) {
        if ((value = wanted(line, inspections, "bytecode")))
            write_lines(stderr, json_string_value(value));
        if ((value = wanted(line, inspections, "coverage")))
            show_coverage(stderr, value, job);
        if ((value = wanted(line, inspections, "profile")))
            show_profile(stderr, value, job);
    }
    bool written = write_files(line, inspections, job, result);
    json_decref(inspections);
    return written;
}
