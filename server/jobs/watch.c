#include "server/jobs/watch.h"

#include <stdlib.h>
#include <string.h>

#include "server/base/clock.h"

/* News can be lost, and daemons that share a SQLite file send none. */
enum {
    RECHECK_MS = 2000
};

struct Watches {
    pthread_t timer;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Watch *first;
    int64_t next_wake_at;
    bool closed;
};

static void wake(Watch *watch)
{
    watch->armed = watch->stirred = false;
    watch->wake(watch->context);
}

static void *keep_time(void *context)
{
    Watches *watches = context;
    pthread_mutex_lock(&watches->lock);
    for (bool closed = false; !closed;) {
        int64_t now = clock_steady_ms();
        closed = watches->closed;
        watches->next_wake_at = now + 3600 * 1000;
        for (Watch *watch = watches->first; watch; watch = watch->next) {
            if (watch->armed && (closed || watch->wake_at <= now))
                wake(watch);
            else if (watch->armed && watch->wake_at < watches->next_wake_at)
                watches->next_wake_at = watch->wake_at;
        }
        if (!closed)
            clock_wait_until(&watches->changed, &watches->lock, watches->next_wake_at);
    }
    pthread_mutex_unlock(&watches->lock);
    return NULL;
}

Watches *watches_start(void)
{
    Watches *watches = calloc(1, sizeof *watches);
    if (!watches)
        return NULL;
    pthread_mutex_init(&watches->lock, NULL);
    pthread_cond_init(&watches->changed, NULL);
    if (pthread_create(&watches->timer, NULL, keep_time, watches) == 0)
        return watches;
    free(watches);
    return NULL;
}

void watches_close(Watches *watches)
{
    pthread_mutex_lock(&watches->lock);
    watches->closed = true;
    pthread_cond_signal(&watches->changed);
    pthread_mutex_unlock(&watches->lock);
}

void watches_free(Watches *watches)
{
    if (!watches)
        return;
    watches_close(watches);
    pthread_join(watches->timer, NULL);
    free(watches);
}

void watches_stir(Watches *watches, const char *id)
{
    pthread_mutex_lock(&watches->lock);
    for (Watch *watch = watches->first; watch; watch = watch->next) {
        if (id && strcmp(watch->id, id) != 0)
            continue;
        watch->stirred = true;
        if (watch->armed)
            wake(watch);
    }
    pthread_mutex_unlock(&watches->lock);
}

void watch_add(Watches *watches, Watch *watch)
{
    pthread_mutex_lock(&watches->lock);
    watch->armed = watch->stirred = false;
    watch->next = watches->first;
    watch->link = &watches->first;
    if (watch->next)
        watch->next->link = &watch->next;
    watches->first = watch;
    pthread_mutex_unlock(&watches->lock);
}

bool watch_arm(Watches *watches, Watch *watch, int64_t steady_deadline_ms)
{
    int64_t recheck_at = clock_steady_ms() + RECHECK_MS;
    pthread_mutex_lock(&watches->lock);
    bool open = !watches->closed;
    watch->armed = open;
    watch->wake_at = recheck_at < steady_deadline_ms ? recheck_at : steady_deadline_ms;
    if (open && watch->stirred)
        wake(watch);
    else if (watch->wake_at < watches->next_wake_at)
        pthread_cond_signal(&watches->changed);
    pthread_mutex_unlock(&watches->lock);
    return open;
}

void watch_remove(Watches *watches, Watch *watch)
{
    pthread_mutex_lock(&watches->lock);
    *watch->link = watch->next;
    if (watch->next)
        watch->next->link = watch->link;
    pthread_mutex_unlock(&watches->lock);
}
