/* Finds whose submissions lie in the files, folders and archives on a command line. */
#pragma once
#include "server/assignment/assignment.h"
#include "server/files/tree.h"

typedef enum {
    LAYOUT_FOLDER, /* the paths are the student's own */
    LAYOUT_FILE,   /* one file, which is the program whatever its name, or an archive */
    LAYOUT_MOODLE, /* each path starts with file_/, file/ or file_ */
    LAYOUT_CANVAS, /* each starts with a number and _ */
} Layout;

typedef struct {
    char *name, *source;
    char *id;      /* in Moodle or Canvas; else NULL */
    char *refusal; /* why it could not even be listed; else NULL */
    bool late;
    Layout layout;
    Folder files;
} Entrant; /* a submission that has been found, and not yet read */

typedef enum {
    OPERANDS_ANY,     /* each is one submission or a class, as its contents suggest */
    OPERANDS_SINGLE,  /* each is one submission */
    OPERANDS_CLASSES, /* each folder or archive is a class */
} OperandKind;

/* Fill the first three fields and leave the rest zero. Free it whether or not it was read. */
typedef struct {
    const Assignment *assignment;
    OperandKind kind;
    uint64_t unpacked_max;

    Entrant *items;
    size_t count, capacity;
    size_t refused;   /* operands that could not be listed, each of which is an item too */
    json_t *left_out; /* an array: the files among a class that are nobody's submission */
    Tree *trees;
    size_t tree_count;
    FILE *spool;
} Roster;

/* Fails if an operand does not exist. */
bool roster_read(Roster *roster, const char *const *operands, size_t count, Problem *problem);
void roster_free(Roster *roster);
