/* What the readers of an assignment's parts share. */
#pragma once
#include "server/assignment/assignment.h"
#include "server/files/tree.h"

enum {
    SETTINGS_BYTES_MAX = 4 << 20,
};

typedef struct {
    Assignment *assignment;
    Folder root;
    bool verbatim;     /* tests and support files keep every byte */
    size_t bytes_left; /* that may still be read */
    Problem *problem;
} Loader;

/* Each returns a new value, or NULL once the problem is filled. */
json_t *load_text(Loader *loader, const Entry *entry);
json_t *load_test_data(Loader *loader, const Entry *entry);

/* Takes over `value`. If that is NULL, it fails and leaves the problem as it is. */
bool load_field(Loader *loader, json_t *object, const char *name, json_t *value);

/* Adds all the files of `folder` to the object in the field `name`, if there are any. */
bool load_files(Loader *loader, Folder folder, json_t *object, const char *name);

/* Appends a test that has only a name, and lends it. NULL on refusal. */
json_t *add_test(Loader *loader, Bytes name);

/* The folder `stem` + `suffix` + "/". */
Folder folder_beside(Folder folder, Bytes stem, const char *suffix);

/* Refuses a folder with something in it that cannot be read, which might be a test. */
bool check_readable(Loader *loader, Folder folder);

__attribute__((format(printf, 2, 3))) bool add_warning(Loader *loader, const char *format, ...);

/* A finite number that is not negative, with nothing before or after it. */
bool parse_amount(const char *text, double *amount);

/* The words of `text`, as an array. NULL when memory ran out. */
json_t *json_words(Bytes text);

/* In folder.c: tests from NAME.in, NAME.ans and test modules; support files, checker, solution. */
bool load_folder(Loader *loader);

/* In kattis/: all of a problem package. */
bool load_package(Loader *loader);
