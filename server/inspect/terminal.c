/* The profile and the coverage, for a terminal. */
#include "server/inspect/rows.h"
#include "server/inspect/views.h"

enum {
    BAR_CELLS = 16,
    HEAP_TYPES_SHOWN = 5
};

Bytes job_source(const Job *job, const char *file)
{
    Bytes text = strcmp(file, job_filename(job)) == 0 ? job->code : (Bytes){ "", 0 };
    for (size_t i = 0; i < job->file_count; i++)
        if (strcmp(file, job->files[i].name) == 0)
            text = job->files[i].content;
    bool has_mark = text.size >= 3 && memcmp(text.data, "\xEF\xBB\xBF", 3) == 0;
    return has_mark ? (Bytes){ text.data + 3, text.size - 3 } : text;
}

/* `row` is NULL for a line that has no figures. */
typedef void Margin(FILE *out, const json_t *row, const void *context);

/* `rows` are in order of file and line. */
static void show_sources(FILE *out, const json_t *rows, const Job *job, const char *heading,
                         Margin *margin, const void *context)
{
    for (size_t at = 0; at < json_array_size(rows);) {
        const char *file = row_text(json_array_get(rows, at), "file");
        fprintf(out, "\n%s        ", heading);
        write_for_terminal(out, bytes_of(file));
        fputc('\n', out);
        Bytes source = job_source(job, file);
        for (long long line = 1; source.size; line++) {
            const json_t *row = json_array_get(rows, at);
            bool is_here =
                strcmp(row_text(row, "file"), file) == 0 && row_number(row, "line") <= line;
            margin(out, is_here ? row : NULL, context);
            at += is_here;
            fprintf(out, " %5lld  ", line);
            Bytes text;
            take_line(&source, &text);
            write_for_terminal(out, text);
            fputc('\n', out);
        }
        while (at < json_array_size(rows) &&
               strcmp(row_text(json_array_get(rows, at), "file"), file) == 0)
            at++;
    }
}

static void show_steps_and_time(FILE *out, const json_t *row)
{
    if (json_is_null(json_object_get(row, "steps")))
        fprintf(out, " %12s", "-");
    else
        fprintf(out, " %12lld", row_number(row, "steps"));
    fprintf(out, " %9.2f ", (double)row_number(row, "time_ns") / 1e6);
}

/* Steps where there are any, since they are the same on every run. */
static long long weight_of(const json_t *row)
{
    return row_number(row, json_is_null(json_object_get(row, "steps")) ? "time_ns" : "steps");
}

static void profile_margin(FILE *out, const json_t *row, const void *heaviest)
{
    static const char *const eighths[] = { " ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█" };
    if (!row) {
        fprintf(out, "%*s", 34 + BAR_CELLS, "");
        return;
    }
    fprintf(out, "%10lld", row_number(row, "hits"));
    show_steps_and_time(out, row);
    long long left = weight_of(row) * 8 * BAR_CELLS / *(const long long *)heaviest;
    for (int cell = 0; cell < BAR_CELLS; cell++, left -= 8)
        fputs(eighths[left <= 0 ? 0 : left < 8 ? left : 8], out);
}

void show_profile(FILE *out, const json_t *profile, const Job *job)
{
    const json_t *lines = json_object_get(profile, "lines"),
                 *heap = json_object_get(profile, "heap");
    size_t at;
    json_t *row;
    long long heaviest = 1;
    json_array_foreach(lines, at, row) heaviest =
        weight_of(row) > heaviest ? weight_of(row) : heaviest;
    show_sources(out, lines, job, "      hits        steps        ms                 ",
                 profile_margin, &heaviest);

    fputs("\n     calls        steps        ms  function\n", out);
    json_array_foreach(json_object_get(profile, "functions"), at, row)
    {
        fprintf(out, "%10lld", row_number(row, "calls"));
        show_steps_and_time(out, row);
        fputc(' ', out);
        write_for_terminal(out, bytes_of(row_text(row, "function")));
        fputs(" (", out);
        write_for_terminal(out, bytes_of(row_text(row, "file")));
        fprintf(out, ":%lld)\n", row_number(row, "line"));
    }
    fprintf(out, "\nheap: peak %.1f MB, %lld collections",
            (double)row_number(heap, "peak_bytes") / (1 << 20), row_number(heap, "collections"));
    for (at = 0;
         at < HEAP_TYPES_SHOWN && (row = json_array_get(json_object_get(heap, "objects"), at));
         at++) {
        fprintf(out, "%s %lld ", at ? "," : "; at the end", row_number(row, "count"));
        write_for_terminal(out, bytes_of(row_text(row, "type")));
    }
    fputc('\n', out);
}

static void coverage_margin(FILE *out, const json_t *row, const void *unused)
{
    (void)unused;
    if (row && row_number(row, "hits"))
        fprintf(out, "%10lld", row_number(row, "hits"));
    else
        fprintf(out, "%10s", row ? "never" : "");
}

void show_coverage(FILE *out, const json_t *coverage, const Job *job)
{
    const json_t *lines = json_object_get(coverage, "lines");
    const json_t *branches = json_object_get(coverage, "branches");
    show_sources(out, lines, job, "      hits", coverage_margin, NULL);
    fputc('\n', out);
    size_t at, lines_hit = 0, ways_taken = 0;
    json_t *row;
    json_array_foreach(lines, at, row) lines_hit += row_number(row, "hits") > 0;
    json_array_foreach(branches, at, row)
    {
        bool was_true = row_number(row, "true") > 0, was_false = row_number(row, "false") > 0;
        ways_taken += (size_t)was_true + was_false;
        if (was_true == was_false)
            continue;
        write_for_terminal(out, bytes_of(row_text(row, "file")));
        fprintf(out, ":%lld:%lld: the test was never %s\n", row_number(row, "line"),
                row_number(row, "column") + 1, was_true ? "false" : "true");
    }
    fprintf(out, "covered: %zu of %zu lines, %zu of %zu branches\n", lines_hit,
            json_array_size(lines), ways_taken, 2 * json_array_size(branches));
}
