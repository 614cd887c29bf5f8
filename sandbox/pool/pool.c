/* sandbox/pool/pool.c - the pool as its callers see it. Its own thread is in loop.c. */
#include <errno.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "sandbox/os/files.h"
#include "sandbox/os/process.h"
#include "sandbox/pool/state.h"
#include "sandbox/pool/storage.h"

/* The eventfd is edge-triggered, so each write wakes the thread and none needs a read. */
static void wake(const Pool *pool)
{
    (void)eventfd_write(pool->wake, 1);
}

static void add_nursery(Pool *pool, Engine engine, const char *executable)
{
    const char *folder = pool->settings.options.worker_dir;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s%s%s", *executable == '/' ? "" : folder,
                   *executable == '/' ? "" : "/", executable);
    nursery_init(&pool->nurseries[pool->nursery_count++], &pool->host, engine, path);
}

static bool add_nurseries(Pool *pool)
{
    const PoolOptions *options = &pool->settings.options;
    size_t most = 3;
    for (const char *at = options->extra_pythons; *at; at++)
        most += *at == ':';
    char *extras = strdup(options->disable_cpython ? "" : options->extra_pythons);
    pool->nurseries = calloc(most, sizeof *pool->nurseries);
    bool allocated = extras && pool->nurseries;
    if (allocated && !options->disable_native)
        add_nursery(pool, ENGINE_NATIVE, "cloche-native");
    if (allocated && !options->disable_cpython)
        add_nursery(pool, ENGINE_CPYTHON, "cloche-cpython");
    for (char *rest = extras, *name; allocated && (name = strsep(&rest, ":"));)
        if (*name)
            add_nursery(pool, ENGINE_CPYTHON, name);
    free(extras);
    return allocated;
}

static bool start_threads(Pool *pool)
{
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    pool->host.janitor = janitor_start(pool->settings.user);
    pool->has_thread =
        pool->host.janitor && pthread_create(&pool->thread, NULL, loop_run, pool) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return pool->has_thread;
}

static bool start(Pool *pool)
{
    const PoolOptions *options = &pool->settings.options;
    pool->scheduler = (Scheduler){
        .slots = options->workers,
        .sleepers = options->sleepers,
        .queue_length = options->queue_length,
        .memory_budget_mb = options->memory_budget_mb,
    };
    pool->own_share = scheduler_add_share(&pool->scheduler, (ShareLimits){ 0 });
    pool->host.epoll = epoll_create1(EPOLL_CLOEXEC);
    pool->wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    struct epoll_event event = { EPOLLIN | EPOLLET, { .ptr = NULL } };
    if (!pool->own_share || epoll_ctl(pool->host.epoll, EPOLL_CTL_ADD, pool->wake, &event) != 0 ||
        !add_nurseries(pool) || !start_threads(pool))
        return false;
    pthread_mutex_lock(&pool->lock);
    while (!pool->settled)
        pthread_cond_wait(&pool->changed, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    return true;
}

static bool has_engine(const Pool *pool, char *error, size_t error_size)
{
    size_t used = (size_t)snprintf(error, error_size, "no engine can run programs%s",
                                   pool->nursery_count ? "" : ": all are switched off");
    for (size_t i = 0; i < pool->nursery_count; i++) {
        const EngineInfo *info = &pool->nurseries[i].info;
        if (info->enabled) {
            (void)snprintf(error, error_size, "%s", "");
            return true;
        }
        if (used < error_size)
            used += (size_t)snprintf(error + used, error_size - used, "%s %s: %s", i ? ";" : ".",
                                     engine_name(info->engine), info->problem);
    }
    return false;
}

/* `python` may be NULL for any version. */
static Nursery *find_nursery(const Pool *pool, Engine engine, const char *python)
{
    for (size_t i = 0; i < pool->nursery_count; i++) {
        const EngineInfo *info = &pool->nurseries[i].info;
        if (info->enabled && info->engine == engine &&
            (!python || strcmp(python, info->python) == 0 || strcmp(python, info->version) == 0))
            return &pool->nurseries[i];
    }
    return NULL;
}

static void note_differing_versions(const Pool *pool)
{
    const Nursery *native = find_nursery(pool, ENGINE_NATIVE, NULL);
    const Nursery *cpython = find_nursery(pool, ENGINE_CPYTHON, NULL);
    if (native && cpython && strcmp(native->python, cpython->python) != 0)
        settings_log(&pool->settings, POOL_LOG_INFO,
                     "CPython is %s and native is %s, so auto means cpython; for native, ask for "
                     "that engine or that version",
                     cpython->python, native->python);
}

Pool *pool_create(const PoolOptions *options, char *error, size_t error_size)
{
    Pool *pool = malloc(sizeof *pool);
    if (!pool) {
        (void)snprintf(error, error_size, "out of memory");
        return NULL;
    }
    *pool = (Pool){
        .host = { &pool->settings, .epoll = -1, loop_worker_ended, pool },
        .wake = -1,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .queued = TAILQ_HEAD_INITIALIZER(pool->queued),
        .started = TAILQ_HEAD_INITIALIZER(pool->started),
    };
    if (settings_resolve(&pool->settings, options, error, error_size)) {
        if (!start(pool)) {
            (void)snprintf(error, error_size, "cannot start the pool: %s", strerror(errno));
        } else if (has_engine(pool, error, error_size)) {
            note_differing_versions(pool);
            return pool;
        }
    }
    pool_destroy(pool);
    return NULL;
}

/* Called with the lock held. Every run if `id` is 0. */
static void cancel(Pool *pool, RunId id)
{
    RunList *lists[] = { &pool->started, &pool->queued };
    for (size_t i = 0; i < 2; i++)
        for (Run *run = TAILQ_FIRST(lists[i]); run; run = TAILQ_NEXT(run, link))
            if (id == 0 || run->id == id)
                run->cancelled = pool->has_cancellations = true;
    if (pool->has_cancellations)
        wake(pool);
}

void pool_cancel(Pool *pool, RunId id)
{
    pthread_mutex_lock(&pool->lock);
    if (id)
        cancel(pool, id);
    pthread_mutex_unlock(&pool->lock);
}

void pool_drain(Pool *pool, unsigned grace_ms)
{
    struct timespec deadline = { 0 };
    (void)clock_gettime(CLOCK_MONOTONIC, &deadline);
    long long nanoseconds = deadline.tv_nsec + grace_ms * 1000000LL;
    deadline.tv_sec += nanoseconds / 1000000000;
    deadline.tv_nsec = nanoseconds % 1000000000;

    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    while (pool->unfinished &&
           pthread_cond_clockwait(&pool->changed, &pool->lock, CLOCK_MONOTONIC, &deadline) == 0)
        continue;
    cancel(pool, 0);
    while (pool->unfinished)
        pthread_cond_wait(&pool->changed, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

void pool_destroy(Pool *pool)
{
    if (!pool)
        return;
    if (pool->has_thread) {
        pool_drain(pool, 0);
        pthread_mutex_lock(&pool->lock);
        pool->quitting = true;
        pthread_mutex_unlock(&pool->lock);
        wake(pool);
        pthread_join(pool->thread, NULL);
    }
    janitor_stop(pool->host.janitor);
    if (pool->wake >= 0)
        close(pool->wake);
    if (pool->host.epoll >= 0)
        close(pool->host.epoll);
    for (size_t i = 0; i < pool->nursery_count; i++)
        free(pool->nurseries[i].greeting);
    free(pool->nurseries);
    scheduler_free_shares(&pool->scheduler);
    settings_free(&pool->settings);
    free(pool);
}

/* `auto` must answer alike on both engines, so it uses native only if the CPython that the job
 * would get is of the same version, or if there is none, or to show what only native has. */
static bool choose_engines(const Pool *pool, Run *run)
{
    const Job *job = run->submission.job;
    Nursery *native = NULL, *cpython = NULL;
    if (job->engine != ENGINE_CPYTHON)
        native = find_nursery(pool, ENGINE_NATIVE, job->python);
    if (job->engine != ENGINE_NATIVE && job->limits.steps == 0)
        cpython = find_nursery(pool, ENGINE_CPYTHON, job->python);
    bool wants_bytecode = job->inspect & (INSPECT_BYTECODE | INSPECT_INSTRUCTIONS);
    if (native && cpython && strcmp(native->python, cpython->python) != 0 && !wants_bytecode)
        native = NULL;
    run->nursery = native ? native : cpython;
    run->fallback = native ? cpython : NULL;
    return run->nursery != NULL;
}

static SubmitStatus enqueue(Pool *pool, Run *run, RunId *id)
{
    pthread_mutex_lock(&pool->lock);
    SubmitStatus status =
        pool->stopping ? SUBMIT_STOPPING : scheduler_enqueue(&pool->scheduler, &run->ticket);
    const Scheduler *scheduler = &pool->scheduler;
    /* With every slot taken, the thread will see this job when a run ends or falls asleep. */
    bool has_room = scheduler->running - scheduler->asleep < scheduler->slots;
    if (status == SUBMIT_ACCEPTED) {
        run->id = ++pool->last_id;
        if (id)
            *id = run->id;
        TAILQ_INSERT_TAIL(&pool->queued, run, link);
        pool->unfinished++;
    }
    pthread_mutex_unlock(&pool->lock);
    if (status == SUBMIT_ACCEPTED && has_room)
        wake(pool);
    return status;
}

SubmitStatus pool_submit(Pool *pool, const Submission *submission, RunId *id)
{
    char problem[2];
    if (!job_check(submission->job, problem, sizeof problem))
        return *problem ? SUBMIT_INVALID : SUBMIT_QUEUE_FULL;
    Run *run = calloc(1, sizeof *run);
    RunResult *result = calloc(1, sizeof *result);
    SubmitStatus status = SUBMIT_QUEUE_FULL;
    if (run && result) {
        result_reset(result);
        run->result = result;
        run->submission = *submission;
        run->submitted_at = now_us();
        run->ticket.share = submission->share ? submission->share : pool->own_share;
        run->ticket.memory_mb = submission->job->limits.memory_mb;
        status = choose_engines(pool, run) ? enqueue(pool, run, id) : SUBMIT_NO_ENGINE;
    }
    if (status != SUBMIT_ACCEPTED) {
        free(result);
        free(run);
    }
    return status;
}

typedef struct {
    sem_t done;
    RunResult *result;
} Waiter;

static void wake_waiter(void *context, RunResult *result)
{
    Waiter *waiter = context;
    waiter->result = result;
    sem_post(&waiter->done);
}

SubmitStatus pool_run(Pool *pool, const Job *job, Share *share, RunResult **result)
{
    Waiter waiter = { 0 };
    sem_init(&waiter.done, 0, 0);
    Submission submission = { job, share, wake_waiter, &waiter, .patient = true };
    SubmitStatus status = pool_submit(pool, &submission, NULL);
    if (status == SUBMIT_ACCEPTED) {
        (void)TEMP_FAILURE_RETRY(sem_wait(&waiter.done));
        *result = waiter.result;
    }
    sem_destroy(&waiter.done);
    return status;
}

Share *share_create(Pool *pool, ShareLimits limits)
{
    pthread_mutex_lock(&pool->lock);
    Share *share = scheduler_add_share(&pool->scheduler, limits);
    pthread_mutex_unlock(&pool->lock);
    return share;
}

void share_set_limits(Pool *pool, Share *share, ShareLimits limits)
{
    pthread_mutex_lock(&pool->lock);
    share->limits = limits;
    pthread_mutex_unlock(&pool->lock);
    wake(pool);
}

ShareStats share_stats(Pool *pool, const Share *share)
{
    pthread_mutex_lock(&pool->lock);
    ShareStats stats = share->stats;
    pthread_mutex_unlock(&pool->lock);
    return stats;
}

void share_release(Pool *pool, Share *share)
{
    pthread_mutex_lock(&pool->lock);
    scheduler_release_share(share);
    pthread_mutex_unlock(&pool->lock);
}

const EngineInfo *pool_engine(const Pool *pool, size_t index)
{
    return index < pool->nursery_count ? &pool->nurseries[index].info : NULL;
}

uint64_t pool_descriptors(const Pool *pool)
{
    const PoolOptions *options = &pool->settings.options;
    uint64_t spares = (uint64_t)options->spares * pool->nursery_count;
    return (spares + options->workers + options->sleepers) * WORKER_FD_COUNT;
}

bool pool_exposes_path(const Pool *pool, const char *path)
{
    char resolved[PATH_MAX];
    if (!realpath(path, resolved))
        return false;
    for (size_t i = 0; i < pool->nursery_count; i++) {
        for (const char *line = pool->nurseries[i].readable_paths; *line;) {
            Bytes granted = { line, strcspn(line, "\n") };
            if (path_is_within(resolved, granted))
                return true;
            line += granted.size + (line[granted.size] == '\n');
        }
    }
    return false;
}

PoolStats pool_stats(Pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    PoolStats stats = pool->stats;
    stats.ready = stats.ready && !pool->stopping;
    stats.workers = pool->scheduler.slots;
    stats.running = pool->scheduler.running - pool->scheduler.asleep;
    stats.sleeping = pool->scheduler.asleep;
    stats.queued = pool->scheduler.queued;
    pthread_mutex_unlock(&pool->lock);
    return stats;
}
