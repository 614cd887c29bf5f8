/* The gamma function, by Lanczos's approximation with the published 13-term set for doubles. */
#include <math.h>

#include "modules/math/shared.h"

enum {
    TERMS = 13,
    EXACT_FACTORIAL_MAX = 23
};

static const double lanczos_g = 6.024680040776729583740234375;
static const double numerator[TERMS] = {
    23531376880.41075968857, 42919803642.64909876896, 35711959237.35566804944,
    17921034426.03720969992, 6039542586.352028005064, 1439720407.311721673663,
    248874557.8620541565115, 31426415.58540019438061, 2876370.628935372441225,
    186056.2653952234950403, 8071.672002365816210638, 210.8242777515793458725,
    2.506628274631000270165,
};
/* x (x + 1) ... (x + 11) */
static const double denominator[TERMS] = { 0,        39916800, 120543840, 150917976, 105258076,
                                           45995730, 13339535, 2637558,   357423,    32670,
                                           1925,     66,       1 };

/* In powers of 1/x when x is large, which cannot overflow. */
static double lanczos_sum(double x)
{
    double top = 0, bottom = 0;
    for (int i = 0; i < TERMS; i++) {
        int term = x < 5 ? TERMS - 1 - i : i;
        top = (x < 5 ? top * x : top / x) + numerator[term];
        bottom = (x < 5 ? bottom * x : bottom / x) + denominator[term];
    }
    return top / bottom;
}

/* sin(pi * x) for positive x, reduced exactly to within a quarter of a multiple of one half. */
static double sin_pi(double x)
{
    double turn = fmod(x, 2);
    int halves = (int)round(2 * turn);
    double angle = M_PI * (turn - 0.5 * halves);
    double magnitude = halves % 2 ? cos(angle) : sin(angle);
    return halves == 2 || halves == 3 ? -magnitude : magnitude;
}

static bool is_pole(double x)
{
    return x <= 0 && x == floor(x);
}

double gamma_function(double x)
{
    double size = fabs(x);
    if (isnan(x) || is_pole(x))
        return NAN;
    if (x == floor(x) && x <= EXACT_FACTORIAL_MAX) {
        double factorial = 1;
        for (int factor = 2; factor < x; factor++)
            factorial *= factor;
        return factorial;
    }
    if (size < 1e-20)
        return 1 / x;
    if (size > 200)
        return x > 0 ? INFINITY : 0 / -sin_pi(size);

    /* `drift` makes up for the rounding of `base`, which the power would magnify. */
    double offset = lanczos_g - 0.5, base = size + offset;
    double drift = (base - fmax(size, offset) - fmin(size, offset)) * lanczos_g / base;
    double result = x > 0 ? lanczos_sum(size) / exp(base)
                          : -M_PI / sin_pi(size) / size * exp(base) / lanczos_sum(size);
    result += (x > 0 ? drift : -drift) * result;
    /* A power that would overflow is applied in two halves. */
    int pieces = size < 140 ? 1 : 2;
    double power = pow(base, size / pieces - 0.5 / pieces);
    for (int i = 0; i < pieces; i++)
        result = x > 0 ? result * power : result / power;
    return result;
}

double log_gamma_function(double x)
{
    const double log_pi = 1.1447298858494001741434;
    double size = fabs(x);
    if (!isfinite(x))
        return size;
    if (is_pole(x))
        return NAN;
    if (x == 1 || x == 2)
        return 0;
    if (size < 1e-20)
        return -log(size);
    double result =
        log(lanczos_sum(size)) - lanczos_g + (size - 0.5) * (log(size + lanczos_g - 0.5) - 1);
    return x > 0 ? result : log_pi - log(fabs(sin_pi(size))) - log(size) - result;
}
