#include "sandbox/pool/scheduler.h"
#include "tests/sandbox/support.h"

static Scheduler scheduler;
static Share *first, *second;
static Ticket tickets[4096];
static size_t ticket_count;

static void set_up(void)
{
    scheduler =
        (Scheduler){ .slots = 2, .sleepers = 1, .queue_length = 2000, .memory_budget_mb = 100 };
    first = scheduler_add_share(&scheduler, (ShareLimits){ 0 });
    second = scheduler_add_share(&scheduler, (ShareLimits){ 0 });
}

static SubmitStatus offer(Share *share, uint32_t memory_mb)
{
    tickets[ticket_count] = (Ticket){ .share = share, .memory_mb = memory_mb };
    return scheduler_enqueue(&scheduler, &tickets[ticket_count++]);
}

static void queue(Share *share, int count)
{
    while (count--)
        ck_assert_int_eq(offer(share, 1), SUBMIT_ACCEPTED);
}

static Ticket *start(void)
{
    Ticket *ticket = scheduler_next(&scheduler);
    ck_assert_ptr_nonnull(ticket);
    return ticket;
}

static void finish(Ticket *ticket, uint64_t cpu_us)
{
    scheduler_charge(ticket, cpu_us, cpu_us);
    scheduler_remove(&scheduler, ticket);
}

START_TEST(a_newcomer_takes_the_next_free_slot)
{
    queue(first, 1000);
    for (int i = 0; i < 10; i++)
        finish(start(), 500);
    Ticket *running = start();
    start();
    queue(second, 1);
    ck_assert_ptr_null(scheduler_next(&scheduler));
    finish(running, 500);
    ck_assert_ptr_eq(start()->share, second);
}
END_TEST

START_TEST(shares_get_equal_time_not_equal_runs)
{
    queue(first, 1000);
    queue(second, 1000);
    for (int i = 0; i < 550; i++) {
        Ticket *ticket = start();
        finish(ticket, ticket->share == first ? 10000 : 1000);
    }
    ck_assert_double_eq_tol((double)first->stats.runs, 50, 2);
}
END_TEST

START_TEST(idleness_earns_no_credit)
{
    queue(first, 200);
    for (int i = 0; i < 100; i++)
        finish(start(), 1000);
    queue(second, 100);
    for (int i = 0; i < 20; i++)
        finish(start(), 1000);
    ck_assert_uint_le(second->stats.runs, 11);
}
END_TEST

START_TEST(caps_of_a_share)
{
    first->limits = (ShareLimits){ .max_running = 1, .max_queued = 2 };
    queue(first, 2);
    ck_assert_int_eq(offer(first, 1), SUBMIT_SHARE_FULL);
    start();
    ck_assert_ptr_null(scheduler_next(&scheduler));
    queue(second, 1);
    ck_assert_ptr_eq(start()->share, second);
}
END_TEST

START_TEST(a_full_queue_locks_no_share_out)
{
    queue(first, 2000);
    ck_assert_int_eq(offer(first, 1), SUBMIT_QUEUE_FULL);
    for (int i = 0; i <= 2000 / 16; i++)
        ck_assert_int_eq(offer(second, 1), SUBMIT_ACCEPTED);
    ck_assert_int_eq(offer(second, 1), SUBMIT_QUEUE_FULL);
}
END_TEST

START_TEST(sleepers_lend_their_slots_up_to_a_cap)
{
    queue(first, 5);
    Ticket *a = start(), *b = start();
    ck_assert_ptr_null(scheduler_next(&scheduler));
    scheduler_set_asleep(&scheduler, a, true);
    scheduler_set_asleep(&scheduler, b, true);
    start();
    ck_assert_ptr_null(scheduler_next(&scheduler));
    finish(a, 0);
    ck_assert_uint_eq(scheduler.asleep, 1);
    start();
}
END_TEST

START_TEST(memory_is_budgeted_and_a_giant_runs_alone)
{
    offer(first, 60);
    offer(first, 500);
    offer(first, 1);
    Ticket *running = start();
    ck_assert_ptr_null(scheduler_next(&scheduler));
    finish(running, 1);
    ck_assert_uint_eq(start()->memory_mb, 500);
    ck_assert_ptr_null(scheduler_next(&scheduler));
}
END_TEST

START_TEST(a_released_share_lasts_until_its_runs_end)
{
    queue(second, 1);
    scheduler_release_share(second);
    finish(start(), 1);
    ck_assert_ptr_eq(LIST_FIRST(&scheduler.shares), first);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("scheduler");
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_test(tests, a_newcomer_takes_the_next_free_slot);
    tcase_add_test(tests, shares_get_equal_time_not_equal_runs);
    tcase_add_test(tests, idleness_earns_no_credit);
    tcase_add_test(tests, caps_of_a_share);
    tcase_add_test(tests, a_full_queue_locks_no_share_out);
    tcase_add_test(tests, sleepers_lend_their_slots_up_to_a_cap);
    tcase_add_test(tests, memory_is_budgeted_and_a_giant_runs_alone);
    tcase_add_test(tests, a_released_share_lasts_until_its_runs_end);
    return run_tests("scheduler", tests, CK_FORK);
}
