/* tests/sandbox/family.h - finds the processes that a test's own pool has started. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum {
    MAX_CHILDREN = 128
};

typedef struct {
    pid_t pids[MAX_CHILDREN];
    size_t count;
} Children;

/* Those that are alive. */
Children children_of(pid_t parent);

/* 0 if the process is dead. */
pid_t parent_of(pid_t pid);

/* False too for a zombie. */
bool is_alive(pid_t pid);

/* Entries besides "." and "..". */
size_t count_entries(const char *folder);

/* Fails the test if the condition does not come true within 30 seconds. */
#define eventually(condition) \
    for (int tries_ = 0; !(condition); usleep(10000)) \
    ck_assert_msg(++tries_ < 3000, "never: %s", #condition)
