#include "tests/sandbox/family.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

#include "sandbox/os/files.h"
#include "tests/sandbox/support.h"

pid_t parent_of(pid_t pid)
{
    char path[32], text[512];
    (void)snprintf(path, sizeof path, "/proc/%d/stat", (int)pid);
    const char *end_of_name = read_text(path, text, sizeof text) ? strrchr(text, ')') : NULL;
    return end_of_name && end_of_name[2] != 'Z' ? (pid_t)strtol(end_of_name + 4, NULL, 10) : 0;
}

bool is_alive(pid_t pid)
{
    return parent_of(pid) != 0;
}

Children children_of(pid_t parent)
{
    Children children = { 0 };
    DIR *processes = opendir("/proc");
    ck_assert(processes && parent > 0);
    for (const struct dirent *entry; (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 0 && children.count < MAX_CHILDREN && parent_of(pid) == parent)
            children.pids[children.count++] = pid;
    }
    closedir(processes);
    return children;
}

size_t count_entries(const char *folder)
{
    size_t count = 0;
    DIR *entries = opendir(folder);
    ck_assert_ptr_nonnull(entries);
    while (readdir(entries))
        count++;
    closedir(entries);
    return count - 2;
}
