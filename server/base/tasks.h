/* A few threads for work that may block, taken in order of arrival. */
#pragma once
#include <stddef.h>

/* Lives inside whatever it works on, so that posting cannot fail. */
typedef struct Task {
    void (*run)(void *context);
    void *context;
    struct Task *next;
} Task;

typedef struct TaskPool TaskPool;

TaskPool *task_pool_start(size_t threads);

/* Runs what was posted, then frees the pool. */
void task_pool_stop(TaskPool *pool);

/* The pool does not touch `task` again once it has called it. */
void task_post(TaskPool *pool, Task *task);

/* How many tasks have not started yet. */
size_t task_pool_backlog(TaskPool *pool);
