#include "server/base/tasks.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

struct TaskPool {
    pthread_mutex_t lock;
    pthread_cond_t posted;
    Task *first, **end;
    size_t backlog;
    bool stopping;
    size_t thread_count;
    pthread_t threads[];
};

static void *work(void *context)
{
    TaskPool *pool = context;
    pthread_mutex_lock(&pool->lock);
    while (pool->first || !pool->stopping) {
        Task *task = pool->first;
        if (!task) {
            pthread_cond_wait(&pool->posted, &pool->lock);
            continue;
        }
        pool->first = task->next;
        if (!pool->first)
            pool->end = &pool->first;
        pool->backlog--;
        pthread_mutex_unlock(&pool->lock);
        task->run(task->context);
        pthread_mutex_lock(&pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

TaskPool *task_pool_start(size_t threads)
{
    TaskPool *pool = calloc(1, sizeof *pool + threads * sizeof(pthread_t));
    if (!pool)
        return NULL;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->posted, NULL);
    pool->end = &pool->first;
    for (; pool->thread_count < threads; pool->thread_count++) {
        if (pthread_create(&pool->threads[pool->thread_count], NULL, work, pool) != 0) {
            task_pool_stop(pool);
            return NULL;
        }
    }
    return pool;
}

void task_pool_stop(TaskPool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->posted);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->thread_count; i++)
        pthread_join(pool->threads[i], NULL);
    free(pool);
}

void task_post(TaskPool *pool, Task *task)
{
    task->next = NULL;
    pthread_mutex_lock(&pool->lock);
    *pool->end = task;
    pool->end = &task->next;
    pool->backlog++;
    pthread_cond_signal(&pool->posted);
    pthread_mutex_unlock(&pool->lock);
}

size_t task_pool_backlog(TaskPool *pool)
{
    pthread_mutex_lock(&pool->lock);
    size_t backlog = pool->backlog;
    pthread_mutex_unlock(&pool->lock);
    return backlog;
}
