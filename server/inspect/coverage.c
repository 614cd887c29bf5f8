/* Summing coverage over runs, and writing it as LCOV. */
#include <stdio.h>
#include <stdlib.h>

#include "server/base/json.h"
#include "server/base/text_stream.h"
#include "server/inspect/inspections.h"
#include "server/inspect/rows.h"

static int compare_places(const void *left, const void *right)
{
    static const char *const numbers[] = { "line", "column", "end_line", "end_column" };
    const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
    int order = strcmp(row_text(a, "file"), row_text(b, "file"));
    for (size_t i = 0; order == 0 && i < sizeof numbers / sizeof *numbers; i++) {
        long long first = row_number(a, numbers[i]), second = row_number(b, numbers[i]);
        order = (first > second) - (first < second);
    }
    return order;
}

static bool add_counts(json_t *sum, const json_t *row)
{
    static const char *const counts[] = { "hits", "true", "false" };
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        long long total;
        if (json_object_get(row, counts[i]) &&
            (__builtin_add_overflow(row_number(sum, counts[i]), row_number(row, counts[i]),
                                    &total) ||
             json_object_set_new(sum, counts[i], json_integer(total)) != 0))
            return false;
    }
    return true;
}

/* The rows of both arrays in order of place, with those of one place summed. */
static json_t *merged_rows(const json_t *first, const json_t *second)
{
    size_t first_count = json_array_size(first), count = first_count + json_array_size(second);
    json_t **rows = calloc(count + 1, sizeof(json_t *));
    json_t *merged = rows ? json_array() : NULL;
    for (size_t i = 0; merged && i < count; i++)
        rows[i] =
            i < first_count ? json_array_get(first, i) : json_array_get(second, i - first_count);
    if (merged)
        qsort(rows, count, sizeof(json_t *), compare_places);
    for (size_t i = 0; merged && i < count; i++) {
        bool repeats = i > 0 && compare_places(&rows[i - 1], &rows[i]) == 0;
        if (repeats ? !add_counts(json_array_get(merged, json_array_size(merged) - 1), rows[i])
                    : json_array_append_new(merged, json_clone(rows[i])) != 0) {
            json_decref(merged);
            merged = NULL;
        }
    }
    free(rows);
    return merged;
}

bool coverage_merge(json_t **total, const json_t *coverage)
{
    json_t *sum = json_pack(
        "{so so}", "lines",
        merged_rows(json_object_get(*total, "lines"), json_object_get(coverage, "lines")),
        "branches",
        merged_rows(json_object_get(*total, "branches"), json_object_get(coverage, "branches")));
    json_decref(*total);
    *total = sum;
    return sum != NULL;
}

/* Writes the branches of `file`, which begin at *next, and moves that past them. */
static void write_branches(FILE *out, const json_t *branches, size_t *next, const char *file)
{
    size_t found = 0, taken = 0, block = 0;
    long long last_line = 0;
    for (const json_t *row; (row = json_array_get(branches, *next)); ++*next) {
        int order = strcmp(row_text(row, "file"), file);
        if (order > 0)
            break;
        if (order < 0)
            continue;
        long long line = row_number(row, "line");
        long long counts[] = { row_number(row, "true"), row_number(row, "false") };
        block = line == last_line ? block + 1 : 0;
        last_line = line;
        for (int way = 0; way < 2; way++, found++) {
            fprintf(out, "BRDA:%lld,%zu,%d,", line, block, way);
            if (counts[0] || counts[1])
                fprintf(out, "%lld\n", counts[way]);
            else
                fputs("-\n", out);
            taken += counts[way] > 0;
        }
    }
    fprintf(out, "BRF:%zu\nBRH:%zu\n", found, taken);
}

static void write_lcov(FILE *out, const json_t *lines, const json_t *branches)
{
    size_t next_branch = 0;
    for (size_t at = 0; at < json_array_size(lines);) {
        const char *file = row_text(json_array_get(lines, at), "file");
        fputs("TN:\nSF:", out);
        write_for_terminal(out, bytes_of(file));
        fputc('\n', out);
        write_branches(out, branches, &next_branch, file);
        size_t found = 0, hit = 0;
        for (const json_t *row;
             (row = json_array_get(lines, at)) && strcmp(row_text(row, "file"), file) == 0;
             at++, found++) {
            fprintf(out, "DA:%lld,%lld\n", row_number(row, "line"), row_number(row, "hits"));
            hit += row_number(row, "hits") > 0;
        }
        fprintf(out, "LF:%zu\nLH:%zu\nend_of_record\n", found, hit);
    }
}

bool coverage_add_lcov(json_t *coverage)
{
    json_t *sorted = NULL;
    char *text = NULL;
    size_t size = 0;
    FILE *out = coverage_merge(&sorted, coverage) ? text_stream_open(&text, &size) : NULL;
    if (out)
        write_lcov(out, json_object_get(sorted, "lines"), json_object_get(sorted, "branches"));
    bool written = out && fclose(out) == 0 &&
                   json_object_set_new(coverage, "lcov", json_text(text, size)) == 0;
    free(text);
    json_decref(sorted);
    return written;
}
