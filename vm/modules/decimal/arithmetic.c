/* The specification's basic operations. No operand is an error. */
#include "modules/decimal/decimal.h"

static int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static Value signed_coefficient(Vm *vm, Number number, int64_t exponent)
{
    Value size = append_zeros(vm, number.coefficient, number.exponent - exponent);
    return number.negative ? int_negate(vm, size) : size;
}

static Number with_sign(Work *work, Number number, bool negative)
{
    if (is_nan(number))
        return propagate_nan(work, number, number);
    number.negative = negative && (!is_zero(number) || work->rules.rounding == ROUND_FLOOR);
    return finalise(work, number);
}

Number number_plus(Work *work, Number operand)
{
    return with_sign(work, operand, operand.negative);
}

Number number_minus(Work *work, Number operand)
{
    return with_sign(work, operand, !operand.negative);
}

Number number_abs(Work *work, Number operand)
{
    return with_sign(work, operand, false);
}

/* An addend that lies wholly below the digits of the sum matters only by its sign. */
static Number bring_near(Work *work, Number coarse, Number fine)
{
    int64_t lowest =
        smaller(coarse.exponent, adjusted_exponent(work->vm, coarse) - work->rules.precision) - 2;
    if (is_zero(coarse) || adjusted_exponent(work->vm, fine) >= lowest)
        return fine;
    return (Number){ is_zero(fine) ? INT_ZERO : INT_ONE, lowest, fine.negative };
}

Number number_add(Work *work, Number left, Number right)
{
    Vm *vm = work->vm;
    if (is_nan(left) || is_nan(right))
        return propagate_nan(work, left, right);
    if (left.kind == INFINITE && right.kind == INFINITE && left.negative != right.negative)
        return invalid(work, INVALID_OPERATION);
    if (left.kind == INFINITE || right.kind == INFINITE)
        return left.kind == INFINITE ? left : right;
    if (left.exponent < right.exponent)
        return number_add(work, right, left);
    if (left.exponent - right.exponent > work->rules.precision)
        right = bring_near(work, left, right);
    Value sum = int_add(vm, signed_coefficient(vm, left, right.exponent),
                        signed_coefficient(vm, right, right.exponent));
    if (sum == VALUE_ERROR)
        return NUMBER_ERROR;
    bool negative = sum != INT_ZERO                   ? int_sign(sum) < 0
                    : left.negative == right.negative ? left.negative
                                                      : work->rules.rounding == ROUND_FLOOR;
    return finalise(work, (Number){ int_abs(vm, sum), right.exponent, negative });
}

Number number_subtract(Work *work, Number left, Number right)
{
    right.negative ^= !is_nan(right);
    return number_add(work, left, right);
}

Number number_multiply(Work *work, Number left, Number right)
{
    bool negative = left.negative != right.negative;
    if (is_nan(left) || is_nan(right))
        return propagate_nan(work, left, right);
    if (left.kind == INFINITE || right.kind == INFINITE)
        return is_zero(left) || is_zero(right) ? invalid(work, INVALID_OPERATION)
                                               : infinity(negative);
    Value product = int_multiply(work->vm, left.coefficient, right.coefficient);
    return finalise(work, (Number){ product, left.exponent + right.exponent, negative });
}

/* Settles a division that has a NaN, an infinite dividend or a zero divisor. */
static bool divide_specially(Work *work, Number left, Number right, Number *result)
{
    *result = infinity(left.negative != right.negative);
    if (is_nan(left) || is_nan(right))
        *result = propagate_nan(work, left, right);
    else if (left.kind == INFINITE && right.kind == INFINITE)
        *result = invalid(work, INVALID_OPERATION);
    else if (is_zero(left) && is_zero(right))
        *result = invalid(work, DIVISION_UNDEFINED);
    else if (left.kind == FINITE && is_zero(right))
        work->conditions |= DIVISION_BY_ZERO;
    else
        return left.kind == INFINITE;
    return true;
}

Number number_from_truncated(Work *work, Number truncated, bool exact, int64_t ideal_exponent)
{
    Vm *vm = work->vm;
    if (exact)
        return finalise(work, strip_zeros(vm, truncated, ideal_exponent));
    if (int_modulo(vm, truncated.coefficient, from_small_int(5)) == INT_ZERO)
        truncated.coefficient = int_add(vm, truncated.coefficient, INT_ONE);
    return finalise(work, truncated);
}

bool check_full_precision(Work *work)
{
    const int64_t practical = 100000000;
    if (work->rules.precision > practical)
        vm_unsupported(work->vm, "inexact decimal arithmetic at so high a precision");
    return !vm_stopped(work->vm);
}

Number number_divide(Work *work, Number left, Number right)
{
    Vm *vm = work->vm;
    Number result;
    if (divide_specially(work, left, right, &result))
        return result;
    result = (Number){ INT_ZERO, left.exponent - right.exponent, left.negative != right.negative };
    if (right.kind == INFINITE) {
        work->conditions |= CLAMPED;
        result.exponent = work->rules.exponent_min - work->rules.precision + 1;
    }
    if (right.kind == INFINITE || is_zero(left))
        return finalise(work, result);

    int64_t ideal = result.exponent;
    int64_t shift = digit_count(vm, right.coefficient) - digit_count(vm, left.coefficient) +
                    work->rules.precision + 1;
    shift = shift > 0 ? shift : 0;
    result.exponent -= shift;
    Value rest;
    if (!check_full_precision(work) || !int_divmod(vm, append_zeros(vm, left.coefficient, shift),
                                                   right.coefficient, &result.coefficient, &rest))
        return NUMBER_ERROR;
    return number_from_truncated(work, result, rest == INT_ZERO, ideal);
}

/* The whole part of the quotient, or what it leaves. The dividend is finite, the divisor not zero.
 */
static Number divide_whole(Work *work, Number left, Number right, bool wants_rest)
{
    Vm *vm = work->vm;
    Number whole = { INT_ZERO, 0, left.negative != right.negative }, rest = left;
    if (right.kind == INFINITE)
        return wants_rest ? finalise(work, rest) : whole;
    int64_t lead = adjusted_exponent(vm, left) - adjusted_exponent(vm, right);
    if (!is_zero(left) && lead > work->rules.precision)
        return invalid(work, DIVISION_IMPOSSIBLE);
    rest = rescale(work, left, smaller(left.exponent, right.exponent));
    if (!is_zero(left) && lead >= 0 &&
        !int_divmod(vm, rest.coefficient, rescale(work, right, rest.exponent).coefficient,
                    &whole.coefficient, &rest.coefficient))
        return NUMBER_ERROR;
    if (digit_count(vm, whole.coefficient) > work->rules.precision)
        return invalid(work, DIVISION_IMPOSSIBLE);
    return finalise(work, wants_rest ? rest : whole);
}

Number number_divide_int(Work *work, Number left, Number right)
{
    Number result;
    return divide_specially(work, left, right, &result) ? result
                                                        : divide_whole(work, left, right, false);
}

Number number_remainder(Work *work, Number left, Number right)
{
    if (is_nan(left) || is_nan(right))
        return propagate_nan(work, left, right);
    if (left.kind == INFINITE || is_zero(right))
        return invalid(work, is_zero(left) ? DIVISION_UNDEFINED : INVALID_OPERATION);
    return divide_whole(work, left, right, true);
}

Number number_quantize(Work *work, Number left, Number right)
{
    Vm *vm = work->vm;
    const Rules *rules = &work->rules;
    if (is_nan(left) || is_nan(right))
        return propagate_nan(work, left, right);
    if (left.kind == INFINITE || right.kind == INFINITE)
        return left.kind == right.kind ? left : invalid(work, INVALID_OPERATION);
    if (right.exponent > rules->exponent_max ||
        right.exponent < rules->exponent_min - rules->precision + 1 ||
        (!is_zero(left) && adjusted_exponent(vm, left) - right.exponent >= rules->precision))
        return invalid(work, INVALID_OPERATION);
    Work rounding = *work;
    Number result = rescale(&rounding, left, right.exponent);
    if (!failed(result) && (digit_count(vm, result.coefficient) > rules->precision ||
                            adjusted_exponent(vm, result) > rules->exponent_max))
        return invalid(work, INVALID_OPERATION);
    work->conditions = rounding.conditions;
    return finalise(work, result);
}

Number number_normalize(Work *work, Number operand)
{
    const Rules *rules = &work->rules;
    if (is_nan(operand))
        return propagate_nan(work, operand, operand);
    Number result = finalise(work, operand);
    if (is_zero(result))
        result.exponent = 0;
    int64_t highest = rules->exponent_max - (rules->clamp ? rules->precision - 1 : 0);
    return result.kind == FINITE ? strip_zeros(work->vm, result, highest) : result;
}

Number number_to_integral_exact(Work *work, Number operand)
{
    if (is_nan(operand))
        return propagate_nan(work, operand, operand);
    return operand.exponent < 0 ? rescale(work, operand, 0) : operand;
}

Number number_to_integral_value(Work *work, Number operand)
{
    Number result = number_to_integral_exact(work, operand);
    work->conditions &= ~(int64_t)(INEXACT | ROUNDED);
    return result;
}

Value number_to_int(Work *work, Number number)
{
    Work quiet = *work;
    return signed_coefficient(work->vm, rescale(&quiet, number, 0), 0);
}

Number number_scaleb(Work *work, Number left, Number right)
{
    if (is_nan(left) || is_nan(right))
        return propagate_nan(work, left, right);
    int64_t places, most = 2 * (work->rules.exponent_max + work->rules.precision);
    if (right.kind == INFINITE || right.exponent != 0 ||
        !int_fits_i64(right.coefficient, &places) || places > most)
        return invalid(work, INVALID_OPERATION);
    if (left.kind == FINITE)
        left.exponent += right.negative ? -places : places;
    return finalise(work, left);
}

static int sign_of(Number number)
{
    return is_zero(number) ? 0 : number.negative ? -1 : 1;
}

int number_order(Vm *vm, Number left, Number right)
{
    int sign = sign_of(left);
    if (sign != sign_of(right) || sign == 0)
        return (sign > sign_of(right)) - (sign < sign_of(right));
    if (left.kind == INFINITE || right.kind == INFINITE)
        return sign * ((int)left.kind - (int)right.kind);
    int64_t lead = adjusted_exponent(vm, left) - adjusted_exponent(vm, right);
    if (lead != 0)
        return lead > 0 ? sign : -sign;
    int64_t exponent = smaller(left.exponent, right.exponent);
    Value gap = int_subtract(vm, signed_coefficient(vm, left, exponent),
                             signed_coefficient(vm, right, exponent));
    return gap == VALUE_ERROR ? 0 : int_sign(gap);
}

Number number_compare(Work *work, Number left, Number right)
{
    if (is_nan(left) || is_nan(right))
        return propagate_nan(work, left, right);
    int order = number_order(work->vm, left, right);
    return (Number){ from_small_int(order != 0), 0, order < 0 };
}

/* `wanted` is 1 for the greater. A quiet NaN loses, and equals are ordered by their form. */
static Number extreme(Work *work, Number left, Number right, int wanted)
{
    if (is_nan(left) != is_nan(right) && left.kind != SIGNALLING_NAN &&
        right.kind != SIGNALLING_NAN)
        return finalise(work, is_nan(left) ? right : left);
    if (is_nan(left) || is_nan(right))
        return propagate_nan(work, left, right);
    int order = number_order(work->vm, left, right);
    if (order == 0 && left.negative != right.negative)
        order = left.negative ? -1 : 1;
    else if (order == 0)
        order = (left.exponent < right.exponent) == left.negative ? 1 : -1;
    return finalise(work, order == wanted ? left : right);
}

Number number_max(Work *work, Number left, Number right)
{
    return extreme(work, left, right, 1);
}

Number number_min(Work *work, Number left, Number right)
{
    return extreme(work, left, right, -1);
}
