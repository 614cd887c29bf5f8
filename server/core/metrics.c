#include "server/core/metrics.h"

#include <pthread.h>
#include <search.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    LABELS_MAX = 3,
    LABEL_VALUE_MAX = 64,
    LABELS_TEXT_SIZE = LABELS_MAX * (LABEL_VALUE_MAX + 24),
    REASONS_MAX = 100, /* programs choose the reasons for falling back; the rest are "other" */
};

typedef enum {
    COUNTER,
    GAUGE,
    HISTOGRAM,
} MetricType;

static const char *const type_names[] = { "counter", "gauge", "histogram" };

static const struct {
    const char *name;
    MetricType type;
    const char *help;
    const char *labels[LABELS_MAX + 1];
} definitions[] = {
#define X(id, name, type, help, ...) { "cloche_" name, type, help, { __VA_ARGS__ } },
    METRICS(X)
#undef X
};

static const double bounds[] = { 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05,
                                 0.1,     0.25,   0.5,   1,      2.5,   5,    10,    30 };
#define BOUND_COUNT (sizeof bounds / sizeof *bounds)

typedef struct Series {
    char labels[LABELS_TEXT_SIZE]; /* first, so that a series is its own search key */
    double value;                  /* a histogram's sum */
    unsigned long long buckets[BOUND_COUNT + 1];
    struct Series *next;
} Series;

typedef struct {
    void *tree;
    Series *first;
    size_t count;
} Family;

struct Metrics {
    pthread_mutex_t lock;
    Family families[METRIC_COUNT];
};

Metrics *metrics_create(void)
{
    Metrics *metrics = calloc(1, sizeof *metrics);
    if (metrics)
        pthread_mutex_init(&metrics->lock, NULL);
    return metrics;
}

void metrics_free(Metrics *metrics)
{
    for (int i = 0; metrics && i < METRIC_COUNT; i++)
        tdestroy(metrics->families[i].tree, free);
    free(metrics);
}

static int compare_labels(const void *a, const void *b)
{
    return strcmp(a, b);
}

static Series *find_series(Metrics *metrics, Metric metric, const char *labels)
{
    Family *family = &metrics->families[metric];
    Series **found = tfind(labels, &family->tree, compare_labels);
    if (!found && metric == METRIC_FALLBACKS && family->count >= REASONS_MAX) {
        labels = "reason=\"other\"";
        found = tfind(labels, &family->tree, compare_labels);
    }
    if (found)
        return *found;
    Series *series = calloc(1, sizeof *series);
    if (!series)
        return NULL;
    snprintf(series->labels, sizeof series->labels, "%s", labels);
    if (!tsearch(series, &family->tree, compare_labels)) {
        free(series);
        return NULL;
    }
    series->next = family->first;
    family->first = series;
    family->count++;
    return series;
}

/* Whatever would need escaping, or is not ASCII, becomes an underscore. */
static char *append_label(char *out, const char *name, const char *value)
{
    out = stpcpy(stpcpy(out, name), "=\"");
    for (size_t i = 0; value[i] && i < LABEL_VALUE_MAX; i++) {
        char c = value[i];
        *out++ = c >= ' ' && c <= '~' && c != '"' && c != '\\' ? c : '_';
    }
    return stpcpy(out, "\"");
}

static void update(Metrics *metrics, Metric metric, const char *labels, double value, bool replace)
{
    size_t bucket = 0;
    while (bucket < BOUND_COUNT && value > bounds[bucket])
        bucket++;
    pthread_mutex_lock(&metrics->lock);
    Series *series = find_series(metrics, metric, labels);
    if (series) {
        series->value = replace ? value : series->value + value;
        series->buckets[bucket]++;
    }
    pthread_mutex_unlock(&metrics->lock);
}

void metrics_record(Metrics *metrics, Metric metric, double value, ...)
{
    char labels[LABELS_TEXT_SIZE] = "", *end = labels;
    va_list values;
    va_start(values, value);
    for (const char *const *name = definitions[metric].labels; *name; name++)
        end = append_label(stpcpy(end, *labels ? "," : ""), *name, va_arg(values, const char *));
    va_end(values);
    update(metrics, metric, labels, value, definitions[metric].type == GAUGE);
}

void metrics_set_total(Metrics *metrics, Metric metric, double value)
{
    update(metrics, metric, "", value, true);
}

static void print_sample(FILE *out, const char *name, const char *suffix, const Series *series,
                         double value)
{
    if (*series->labels)
        fprintf(out, "%s%s{%s} %.15g\n", name, suffix, series->labels, value);
    else
        fprintf(out, "%s%s %.15g\n", name, suffix, value);
}

static void print_histogram(FILE *out, const char *name, const Series *series)
{
    unsigned long long total = 0;
    for (size_t i = 0; i <= BOUND_COUNT; i++) {
        total += series->buckets[i];
        fprintf(out, "%s_bucket{%s%sle=\"", name, series->labels, *series->labels ? "," : "");
        if (i < BOUND_COUNT)
            fprintf(out, "%g\"} %llu\n", bounds[i], total);
        else
            fprintf(out, "+Inf\"} %llu\n", total);
    }
    print_sample(out, name, "_sum", series, series->value);
    print_sample(out, name, "_count", series, (double)total);
}

void metrics_print(Metrics *metrics, FILE *out)
{
    for (int i = 0; i < METRIC_COUNT; i++) {
        const char *name = definitions[i].name;
        fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, definitions[i].help, name,
                type_names[definitions[i].type]);
        pthread_mutex_lock(&metrics->lock);
        for (const Series *series = metrics->families[i].first; series; series = series->next) {
            if (definitions[i].type == HISTOGRAM)
                print_histogram(out, name, series);
            else
                print_sample(out, name, "", series, series->value);
        }
        pthread_mutex_unlock(&metrics->lock);
    }
}
