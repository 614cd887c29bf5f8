/* Lets a request wait for a job to end without holding a thread. None of this blocks.
 *
 * Add a watch, then read the job, and if it has not ended arm the watch: news that came between
 * the reading and the arming is not lost. A wake is only a hint to read the job again. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "server/base/text.h"

typedef struct Watches Watches;
typedef struct Jobs Jobs;

typedef struct Watch {
    char id[UUID_SIZE];
    void (*wake)(void *context); /* called once for each arming; it must not block */
    void *context;

    /* Private. */
    bool armed, stirred;
    int64_t wake_at;
    struct Watch *next, **link;
} Watch;

Watches *jobs_watches(Jobs *jobs);

void watch_add(Watches *watches, Watch *watch);

/* Wakes by the deadline at the latest. False, and no wake, once the daemon is stopping. */
bool watch_arm(Watches *watches, Watch *watch, int64_t steady_deadline_ms);

void watch_remove(Watches *watches, Watch *watch);

/* For jobs/ itself. */
Watches *watches_start(void);
void watches_stir(Watches *watches, const char *id); /* NULL for all */
void watches_close(Watches *watches);
void watches_free(Watches *watches);
