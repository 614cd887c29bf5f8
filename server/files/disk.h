/* Lists a folder on disk as a tree. */
#pragma once
#include "server/files/tree.h"

bool disk_list(Tree *tree, const char *path, const TreeOptions *options, Problem *problem);
