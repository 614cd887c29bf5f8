#include "sandbox/pool/janitor.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "sandbox/os/files.h"

enum {
    TRIES = 5,
    PAUSE_BETWEEN_TRIES_US = 20000,
};

typedef struct Chore {
    struct Chore *next;
    char folder[];
} Chore;

struct Janitor {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Chore *chores;
    bool stopping;
    WorkerUser user;
};

/* NULL once stopped and idle. */
static Chore *take_chores(Janitor *janitor)
{
    pthread_mutex_lock(&janitor->lock);
    while (!janitor->chores && !janitor->stopping)
        pthread_cond_wait(&janitor->changed, &janitor->lock);
    Chore *chores = janitor->chores;
    janitor->chores = NULL;
    pthread_mutex_unlock(&janitor->lock);
    return chores;
}

static void *work(void *argument)
{
    Janitor *janitor = argument;
    act_as_worker(&janitor->user);
    for (Chore *chore; (chore = take_chores(janitor));) {
        for (Chore *next; chore; chore = next) {
            for (int tries = 1; !remove_tree(chore->folder) && tries < TRIES; tries++)
                usleep(PAUSE_BETWEEN_TRIES_US);
            next = chore->next;
            free(chore);
        }
    }
    return NULL;
}

Janitor *janitor_start(WorkerUser user)
{
    Janitor *janitor = malloc(sizeof *janitor);
    if (!janitor)
        return NULL;
    *janitor = (Janitor){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .user = user,
    };
    if (pthread_create(&janitor->thread, NULL, work, janitor) == 0)
        return janitor;
    free(janitor);
    return NULL;
}

void janitor_remove(Janitor *janitor, const char *folder)
{
    size_t size = strlen(folder) + 1;
    Chore *chore = malloc(sizeof *chore + size);
    if (!chore)
        return; /* the folder goes with its zygote's root */
    memcpy(chore->folder, folder, size);
    pthread_mutex_lock(&janitor->lock);
    chore->next = janitor->chores;
    janitor->chores = chore;
    pthread_mutex_unlock(&janitor->lock);
    pthread_cond_signal(&janitor->changed);
}

void janitor_stop(Janitor *janitor)
{
    if (!janitor)
        return;
    pthread_mutex_lock(&janitor->lock);
    janitor->stopping = true;
    pthread_mutex_unlock(&janitor->lock);
    pthread_cond_signal(&janitor->changed);
    pthread_join(janitor->thread, NULL);
    free(janitor);
}
