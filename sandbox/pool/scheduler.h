/* sandbox/pool/scheduler.h - decides which waiting job starts next.
 * Pure bookkeeping: no clock, no lock and no system call.
 *
 * Each share has a virtual time, which advances as its runs are charged. The waiting share with the
 * earliest goes first. A share that starts to wait is moved up to the virtual time of the latest
 * start, so it goes next at once but cannot save up credit. */
#pragma once
#include <sys/queue.h>

#include "sandbox/pool.h"

typedef struct Ticket {
    TAILQ_ENTRY(Ticket) link;
    Share *share;
    uint32_t memory_mb;
    bool started, asleep;
} Ticket;

struct Share {
    LIST_ENTRY(Share) link, waiting_link;
    TAILQ_HEAD(, Ticket) queue;
    ShareLimits limits;
    ShareStats stats;
    uint64_t virtual_us;
    bool released;
};

typedef struct {
    unsigned slots, sleepers, queue_length;
    uint64_t memory_budget_mb;

    LIST_HEAD(, Share) shares, waiting;
    unsigned queued, running, asleep; /* `running` includes those asleep */
    uint64_t memory_mb;
    uint64_t virtual_us;
} Scheduler;

Share *scheduler_add_share(Scheduler *scheduler, ShareLimits limits);
/* Frees the share once it has no tickets. */
void scheduler_release_share(Share *share);
void scheduler_free_shares(Scheduler *scheduler);

/* The caller sets the ticket's share and memory_mb. */
SubmitStatus scheduler_enqueue(Scheduler *scheduler, Ticket *ticket);

/* The ticket that starts now, or NULL if none may. */
Ticket *scheduler_next(Scheduler *scheduler);

/* A run that is asleep lends its slot to another. */
void scheduler_set_asleep(Scheduler *scheduler, Ticket *ticket, bool asleep);

/* Adds to what a started ticket has used. */
void scheduler_charge(Ticket *ticket, uint64_t cpu_us, uint64_t wall_us);

/* Takes a ticket out, whether it waits or has started. */
void scheduler_remove(Scheduler *scheduler, Ticket *ticket);
