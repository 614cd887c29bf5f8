/* Lists a zip or a tar as a tree. Contents go to the spool, so no name in an archive ever reaches
 * the file system. One that names a path outside itself is refused all the same. */
#pragma once
#include "server/files/tree.h"

/* The length of the path without its extension, or 0 if that is not an archive's. */
size_t archive_stem(const char *path);

bool archive_list_file(Tree *tree, const char *path, const TreeOptions *options, Problem *problem);
bool archive_list_bytes(Tree *tree, Bytes packed, const TreeOptions *options, Problem *problem);
