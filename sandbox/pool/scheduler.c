#include "sandbox/pool/scheduler.h"

#include <stdlib.h>

enum {
    /* Sleep uses no CPU but does hold a place, so it costs a little. */
    WALL_TIME_DISCOUNT = 16,
    /* Stands for what a run will be charged, so that slots freed together are spread out. */
    RUN_DEPOSIT_US = 1000,
    /* However full others have made the queue, a share has room for a burst of its own. */
    OWN_PART_OF_QUEUE = 16,
};

Share *scheduler_add_share(Scheduler *scheduler, ShareLimits limits)
{
    Share *share = calloc(1, sizeof *share);
    if (!share)
        return NULL;
    share->limits = limits;
    TAILQ_INIT(&share->queue);
    LIST_INSERT_HEAD(&scheduler->shares, share, link);
    return share;
}

static void free_if_finished(Share *share)
{
    if (share->released && share->stats.queued == 0 && share->stats.running == 0) {
        LIST_REMOVE(share, link);
        free(share);
    }
}

void scheduler_release_share(Share *share)
{
    share->released = true;
    free_if_finished(share);
}

void scheduler_free_shares(Scheduler *scheduler)
{
    for (Share *share = LIST_FIRST(&scheduler->shares), *next; share; share = next) {
        next = LIST_NEXT(share, link);
        free(share);
    }
    LIST_INIT(&scheduler->shares);
}

SubmitStatus scheduler_enqueue(Scheduler *scheduler, Ticket *ticket)
{
    Share *share = ticket->share;
    if (share->limits.max_queued && share->stats.queued >= share->limits.max_queued)
        return SUBMIT_SHARE_FULL;
    if (share->stats.queued > scheduler->queue_length / OWN_PART_OF_QUEUE &&
        scheduler->queued >= scheduler->queue_length)
        return SUBMIT_QUEUE_FULL;
    if (share->stats.queued++ == 0) {
        LIST_INSERT_HEAD(&scheduler->waiting, share, waiting_link);
        if (share->virtual_us < scheduler->virtual_us)
            share->virtual_us = scheduler->virtual_us;
    }
    scheduler->queued++;
    TAILQ_INSERT_TAIL(&share->queue, ticket, link);
    return SUBMIT_ACCEPTED;
}

static void dequeue(Scheduler *scheduler, Ticket *ticket)
{
    Share *share = ticket->share;
    TAILQ_REMOVE(&share->queue, ticket, link);
    scheduler->queued--;
    if (--share->stats.queued == 0)
        LIST_REMOVE(share, waiting_link);
}

static uint64_t rank(const Share *share)
{
    return share->virtual_us + (uint64_t)share->stats.running * RUN_DEPOSIT_US;
}

static Share *most_deserving(const Scheduler *scheduler)
{
    Share *best = NULL;
    for (Share *share = LIST_FIRST(&scheduler->waiting); share;
         share = LIST_NEXT(share, waiting_link)) {
        bool capped =
            share->limits.max_running && share->stats.running >= share->limits.max_running;
        if (!capped && (!best || rank(share) < rank(best)))
            best = share;
    }
    return best;
}

static void advance(Scheduler *scheduler, const Share *share)
{
    if (scheduler->virtual_us < share->virtual_us)
        scheduler->virtual_us = share->virtual_us;
}

Ticket *scheduler_next(Scheduler *scheduler)
{
    if (scheduler->running - scheduler->asleep >= scheduler->slots ||
        scheduler->running >= (uint64_t)scheduler->slots + scheduler->sleepers)
        return NULL;
    Share *share = most_deserving(scheduler);
    if (!share)
        return NULL;
    /* Nothing overtakes a job that waits for memory, and one larger than the budget runs alone. */
    Ticket *ticket = TAILQ_FIRST(&share->queue);
    if (scheduler->running &&
        scheduler->memory_mb + ticket->memory_mb > scheduler->memory_budget_mb)
        return NULL;
    dequeue(scheduler, ticket);
    ticket->started = true;
    share->stats.running++;
    scheduler->running++;
    scheduler->memory_mb += ticket->memory_mb;
    advance(scheduler, share);
    return ticket;
}

void scheduler_set_asleep(Scheduler *scheduler, Ticket *ticket, bool asleep)
{
    scheduler->asleep = scheduler->asleep + asleep - ticket->asleep;
    ticket->asleep = asleep;
}

void scheduler_charge(Ticket *ticket, uint64_t cpu_us, uint64_t wall_us)
{
    ticket->share->stats.cpu_us += cpu_us;
    ticket->share->virtual_us += cpu_us + wall_us / WALL_TIME_DISCOUNT;
}

void scheduler_remove(Scheduler *scheduler, Ticket *ticket)
{
    Share *share = ticket->share;
    if (ticket->started) {
        scheduler_set_asleep(scheduler, ticket, false);
        share->stats.running--;
        share->stats.runs++;
        scheduler->running--;
        scheduler->memory_mb -= ticket->memory_mb;
        if (scheduler->queued == 0 && scheduler->running == 0)
            advance(scheduler, share); /* what nobody else wanted is not held against it */
    } else {
        dequeue(scheduler, ticket);
    }
    free_if_finished(share);
}
