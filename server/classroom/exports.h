/* The names that Moodle and Canvas give what they export:
 *   Ada King_123_assignsubmission_file_/main.py   (or file/main.py, or file_main.py)
 *   kingada_LATE_123_456_main-1.py */
#pragma once
#include "server/classroom/roster.h"

typedef struct {
    Layout layout;
    Bytes name, id;
    bool late;
    Bytes prefix; /* with which all of this student's files start */
} Export;

/* False if the name of a file or folder is of neither form. */
bool export_parse(Bytes name, Export *export);

/* From what follows the prefix to the path that the student gave the file. */
void export_own_path(Layout layout, const char *rest, char path[TREE_PATH_SIZE]);
