/* Reads the INI file through inih, keeping track of the line for messages. */
#include <errno.h>
#include <ini.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config/loader.h"

enum {
    LINE_MAX_BYTES = 8192
};

typedef struct {
    Loader *loader;
    const char *path;
    FILE *stream;
    int line;
    int failed_line; /* where the loader's error was filled, or 0 */
    void *seen;      /* a search tree of "section.name" */
} IniFile;

static void move_to_line(IniFile *file, int line)
{
    file->line = line;
    snprintf(file->loader->place, sizeof file->loader->place, "%s:%d", file->path, line);
}

static char *read_line(char *buffer, int size, void *context)
{
    IniFile *file = context;
    if (file->failed_line || !fgets(buffer, size, file->stream))
        return NULL;
    move_to_line(file, file->line + 1);
    if (strncmp(buffer, "\xff\xfe", 2) == 0 || strncmp(buffer, "\xfe\xff", 2) == 0)
        loader_fail(file->loader, "the file is UTF-16; save it as UTF-8");
    else if (!strchr(buffer, '\n') && !feof(file->stream))
        loader_fail(file->loader, "the line is over %d bytes long, or is not text", size - 2);
    else if (strchr(buffer, '\r') && strchr(buffer, '\r')[1] > '\r')
        loader_fail(file->loader, "lines end in a bare CR; save the file with LF or CRLF");
    else
        return buffer;
    file->failed_line = file->line;
    return NULL;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}

/* A list that is named again grows; anything else named twice is probably a slip. */
static bool set_value(IniFile *file, const char *section, const char *name, const char *value)
{
    char *full_name;
    if (asprintf(&full_name, "%s.%s", section, name) < 0)
        return loader_fail(file->loader, "out of memory");
    char **entry = tsearch(full_name, &file->seen, compare_names);
    bool repeated = entry && *entry != full_name;
    if (!entry || repeated)
        free(full_name);
    if (!entry)
        return loader_fail(file->loader, "out of memory");
    if (repeated && setting_find(section, name)->type != SETTING_LIST)
        return loader_fail(file->loader, "%s.%s is set twice; remove one", section, name);
    return loader_set(file->loader, section, name, value, repeated);
}

static int on_setting(void *context, const char *section, const char *name, const char *value)
{
    IniFile *file = context;
    char unquoted[LINE_MAX_BYTES];
    size_t length = strlen(value);
    if (length >= 2 && (*value == '"' || *value == '\'') && value[length - 1] == *value) {
        snprintf(unquoted, sizeof unquoted, "%.*s", (int)length - 2, value + 1);
        value = unquoted;
    }
    if (!set_value(file, section, name, value))
        file->failed_line = file->line;
    return !file->failed_line;
}

bool load_file(Loader *loader, const char *path)
{
    IniFile file = { loader, path, fopen(path, "re") };
    snprintf(loader->place, sizeof loader->place, "%s", path);
    if (!file.stream)
        return loader_fail(loader, "cannot read the settings file: %s", strerror(errno));

    ini_allow_multiline = false;
    ini_inline_comment_prefixes = ";#";
    ini_max_line = LINE_MAX_BYTES;
    int bad_line = ini_parse_stream(read_line, &file, on_setting, &file);
    int read_error = ferror(file.stream) ? errno : 0;
    fclose(file.stream);
    tdestroy(file.seen, free);

    if (read_error)
        return loader_fail(loader, "cannot read the settings file: %s", strerror(read_error));
    if (bad_line != 0 && bad_line != file.failed_line) {
        move_to_line(&file, bad_line);
        return loader_fail(loader, "expected [section] or name = value; comments start with #");
    }
    return !file.failed_line;
}
