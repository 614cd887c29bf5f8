/* The math module's functions on ints. */
#include "modules/math/shared.h"
#include "objects/int/arithmetic.h"
#include "runtime/runtime.h"

enum {
    PLAIN_PRODUCT_MAX = 16 /* longer products are split, so that the factors stay balanced */
};

static Value math_gcd(Vm *vm, Value self, Args args)
{
    Value result = INT_ZERO;
    if (!meter_charge(vm, cost_of_items(args.count)))
        return VALUE_ERROR;
    for (uint32_t i = 0; i < args.count && result != VALUE_ERROR; i++) {
        Value next = value_index(vm, args.items[i]);
        result = i == 0 ? int_abs(vm, next) : int_gcd(vm, result, next);
    }
    return result;
}

static Value math_lcm(Vm *vm, Value self, Args args)
{
    Value result = INT_ONE;
    if (!meter_charge(vm, cost_of_items(args.count)))
        return VALUE_ERROR;
    for (uint32_t i = 0; i < args.count && result != VALUE_ERROR; i++) {
        Value next = int_abs(vm, value_index(vm, args.items[i]));
        if (next == INT_ZERO)
            result = next;
        else
            result =
                int_multiply(vm, result, int_floor_divide(vm, next, int_gcd(vm, result, next)));
    }
    return result;
}

static Value math_isqrt(Vm *vm, Value self, Args args)
{
    Value value = value_index(vm, args.items[0]);
    if (value != VALUE_ERROR && int_sign(value) < 0)
        return vm_raise(vm, EXC_VALUE_ERROR, "isqrt() argument must be nonnegative");
    return int_square_root(vm, value);
}

/* top * (top - 1) * ..., with `count` factors. */
static Value falling_product(Vm *vm, Value top, int64_t count)
{
    if (count > PLAIN_PRODUCT_MAX) {
        int64_t half = count / 2;
        Value upper = falling_product(vm, top, half);
        if (upper == VALUE_ERROR)
            return VALUE_ERROR;
        Value middle = int_subtract(vm, top, from_small_int(half));
        return int_multiply(vm, upper, falling_product(vm, middle, count - half));
    }
    if (!meter_charge(vm, cost_of_items(count)))
        return VALUE_ERROR;
    int64_t done = 0, word = 1, next;
    while (done < count && is_small_int(top) &&
           !__builtin_mul_overflow(word, as_small_int(top) - done, &next)) {
        word = next;
        done++;
    }
    Value product = int_from_i64(vm, word);
    for (; done < count && product != VALUE_ERROR; done++)
        product = int_multiply(vm, product, int_subtract(vm, top, from_small_int(done)));
    return product;
}

static Value math_factorial(Vm *vm, Value self, Args args)
{
    int64_t count;
    Value value = value_index(vm, args.items[0]);
    if (value == VALUE_ERROR)
        return VALUE_ERROR;
    if (int_sign(value) < 0)
        return vm_raise(vm, EXC_VALUE_ERROR, "factorial() not defined for negative values");
    if (!int_fits_i64(value, &count))
        return vm_raise(vm, EXC_OVERFLOW_ERROR, "factorial() argument should not exceed %ld",
                        INT64_MAX);
    return falling_product(vm, value, count);
}

static bool read_choice(Vm *vm, Args args, Value *n, Value *k)
{
    *n = value_index(vm, args.items[0]);
    *k = *n == VALUE_ERROR ? *n : value_index(vm, args.items[1]);
    if (*k == VALUE_ERROR)
        return false;
    if (int_sign(*n) >= 0 && int_sign(*k) >= 0)
        return true;
    vm_raise(vm, EXC_VALUE_ERROR, "%s must be a non-negative integer",
             int_sign(*n) < 0 ? "n" : "k");
    return false;
}

static Value math_perm(Vm *vm, Value self, Args args)
{
    if (!is_given(arg_at(args, 1)))
        return math_factorial(vm, self, args);
    Value n, k;
    int64_t count;
    if (!read_choice(vm, args, &n, &k))
        return VALUE_ERROR;
    if (int_compare(k, n) > 0)
        return INT_ZERO;
    if (!int_fits_i64(k, &count))
        return vm_raise(vm, EXC_OVERFLOW_ERROR, "k must not exceed %ld", INT64_MAX);
    return falling_product(vm, n, count);
}

/* For a small k it divides as it goes, which keeps the numbers in one word where it can. */
static Value binomial(Vm *vm, Value n, int64_t k)
{
    if (k <= 2 * (int64_t)PLAIN_PRODUCT_MAX && is_small_int(n)) {
        if (!meter_charge(vm, cost_of_items(k)))
            return VALUE_ERROR;
        int64_t done = 0, word = 1, next;
        while (done < k && !__builtin_mul_overflow(word, as_small_int(n) - done, &next))
            word = next / ++done;
        if (done == k)
            return int_from_i64(vm, word);
    }
    Value orders = falling_product(vm, int_from_i64(vm, k), k);
    return orders == VALUE_ERROR ? orders : int_floor_divide(vm, falling_product(vm, n, k), orders);
}

static Value math_comb(Vm *vm, Value self, Args args)
{
    Value n, k;
    int64_t count;
    if (!read_choice(vm, args, &n, &k))
        return VALUE_ERROR;
    Value others = int_subtract(vm, n, k);
    if (others == VALUE_ERROR)
        return VALUE_ERROR;
    if (int_sign(others) < 0)
        return INT_ZERO;
    if (!int_fits_i64(int_compare(others, k) < 0 ? others : k, &count))
        return vm_raise(vm, EXC_OVERFLOW_ERROR, "min(n - k, k) must not exceed %ld", INT64_MAX);
    return binomial(vm, n, count);
}

static Value math_prod(Vm *vm, Value self, Args args)
{
    Value iterator = value_iter(vm, args.items[0]);
    if (iterator == VALUE_ERROR)
        return VALUE_ERROR;
    Value product = args.count > 1 ? args.items[1] : INT_ONE;
    while (product != VALUE_ERROR) {
        Value item = iter_next(vm, iterator);
        if (item == VALUE_NULL)
            break;
        product = item == VALUE_ERROR ? item : value_binary(vm, BINARY_MULTIPLY, product, item);
    }
    return product;
}

const MethodDef math_integer_functions[] = {
    { "comb", math_comb, 2, 2 },
    { "factorial", math_factorial, 1, 1 },
    { "gcd", math_gcd, 0, ANY_COUNT },
    { "isqrt", math_isqrt, 1, 1 },
    { "lcm", math_lcm, 0, ANY_COUNT },
    { "perm", math_perm, 1, 2 },
    { "prod", math_prod, 1, 1, .parameters = "iterable / * start" },
    { 0 },
};
