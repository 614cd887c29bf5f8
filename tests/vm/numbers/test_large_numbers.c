/* Arithmetic on huge ints must stay inside the VM's limits: GMP may never ask for memory of its
 * own, and no operation may work for long without paying. Check's timeout bounds each test. */
#include <check.h>
#include <gmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "vm/include/cloche_vm.h"

static int gmp_allocations;

static void *count_allocation(size_t size)
{
    gmp_allocations++;
    return malloc(size);
}

static ClocheOutcome run(const char *source, ClocheLimits limits, uint64_t *steps)
{
    ClocheVm *vm = cloche_vm_new();
    ck_assert_ptr_nonnull(vm);
    cloche_vm_set_limits(vm, &limits);
    const ClocheResult *result =
        cloche_vm_run(vm, &(ClocheProgram){ .source = source, .source_size = strlen(source) });
    ClocheOutcome outcome = result->outcome;
    *steps = result->steps;
    cloche_vm_free(vm);
    return outcome;
}

START_TEST(gmp_never_allocates)
{
    static const char source[] =
        "import math, sys\n"
        "sys.set_int_max_str_digits(0)\n"
        "sizes = 1, 2, 30, 100, 190, 256, 384, 450, 511, 512, 513, 640, 767, 768, 769, 1024, 2600\n"
        "numbers = [7 ** (23 * size + 9) % (1 << 64 * size) | 1 << 64 * size - 1 for size in "
        "sizes]\n"
        "for a in numbers:\n"
        "    assert int(str(a)) == a == math.isqrt(a * a)\n"
        "    for b in numbers:\n"
        "        assert divmod(a * b + b - 1, b) == (a, b - 1) and a // b * b + a % b == a\n"
        "        assert max(a, b).bit_length() > 33000 or a % math.gcd(a, b + 2) == 0\n";
    mp_set_memory_functions(count_allocation, NULL, NULL);
    uint64_t steps;
    ck_assert_int_eq(run(source, (ClocheLimits){ 0 }, &steps), CLOCHE_EXITED);
    ck_assert_int_eq(gmp_allocations, 0);

    /* GMP's own integers do allocate, which shows that the count works. */
    mpz_t number;
    mpz_init_set_ui(number, 1);
    mpz_clear(number);
    ck_assert_int_gt(gmp_allocations, 0);
}
END_TEST

static const char *const endless[] = {
    "7 ** 9 ** 9",
    "big * (big + 1)",
    "(big << 4 * 10**6) // (big - 1)",
    "pow(3, big, 1000003)",
    "pow(3, 2**9000, 3**9000 + 2)",
    "str(big)",
    "int('7' * 10**6)",
    "round(1, -10**8)",
    "format(1.5, '.2000000000f')",
    "format(1, '0900000000,')",
    "0.5 in range(10**18)",
    "math.factorial(10**12)",
    "math.comb(10**12, 10**11)",
    "math.isqrt(big)",
    "math.gcd(big, big // 3**9000 - 7)",
    "math.fsum(range(10**18))",
    "random.getrandbits(2**31 - 1)",
    "random.setstate((3, (0,) * 625, None)) or random.sample(range(99), 2)",
};

START_TEST(long_work_stops_at_the_step_limit)
{
    char source[300];
    snprintf(source, sizeof source,
             "import math, random, sys\nsys.set_int_max_str_digits(0)\n"
             "big = (1 << 4 * 10**6) - 1\n%s\n",
             endless[_i]);
    uint64_t steps;
    ClocheOutcome outcome = run(source, (ClocheLimits){ .steps = 1000000 }, &steps);
    ck_assert_msg(outcome == CLOCHE_STEP_LIMIT, "%s ended with outcome %d", endless[_i], outcome);
}
END_TEST

START_TEST(a_huge_result_stops_at_the_memory_limit)
{
    uint64_t steps;
    ClocheLimits limits = { .memory_bytes = 32 << 20 };
    ck_assert_int_eq(run("n = 10**9\n1 << n\n", limits, &steps), CLOCHE_MEMORY_LIMIT);
    ck_assert_int_eq(run("n = 10**30\n3 ** n\n", limits, &steps), CLOCHE_MEMORY_LIMIT);
}
END_TEST

START_TEST(the_steps_used_are_enough_and_no_fewer)
{
    static const char source[] = "n = 3\nn = n ** 90000\nn = hex(n * n // (n + 1))\n";
    uint64_t needed, steps;
    ck_assert_int_eq(run(source, (ClocheLimits){ 0 }, &needed), CLOCHE_EXITED);
    ck_assert_int_eq(run(source, (ClocheLimits){ .steps = needed }, &steps), CLOCHE_EXITED);
    ck_assert_int_eq(run(source, (ClocheLimits){ .steps = needed - 1 }, &steps), CLOCHE_STEP_LIMIT);
}
END_TEST

int main(void)
{
    Suite *suite = suite_create("large numbers");
    TCase *tests = tcase_create("limits");
    tcase_add_test(tests, gmp_never_allocates);
    tcase_add_loop_test(tests, long_work_stops_at_the_step_limit, 0,
                        sizeof endless / sizeof *endless);
    tcase_add_test(tests, a_huge_result_stops_at_the_memory_limit);
    tcase_add_test(tests, the_steps_used_are_enough_and_no_fewer);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
