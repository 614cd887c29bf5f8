"""math and cmath, bit for bit."""

import cmath
import math
import random
import sys

# Optional arguments: a seed, and how many times longer to run.
SEED, SCALE = map(int, sys.argv[1:] or (1, 1))
rng = random.Random(SEED)


def attempt(function, *args):
    try:
        return function(*args)
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def functions(module, names):
    return [getattr(module, name) for name in names.split()]


def operand():
    size = rng.choice((1, 1, 4, 30, 200, 720, 2.0 ** rng.randint(-1074, 1023), 1.7e308, 1e-310))
    return rng.choice((rng.uniform(-1, 1) * size, rng.random() * size, rng.randint(-60, 60) / 2))


SHARED = "acos acosh asin asinh atan atanh cos cosh exp log log10 sin sinh sqrt tan tanh isfinite"
OF_ONE = functions(math, SHARED + " cbrt ceil degrees erf erfc exp2 expm1 fabs floor frexp gamma")
OF_ONE += functions(math, "lgamma log1p log2 modf radians trunc ulp isinf isnan")
OF_TWO = functions(math, "atan2 copysign fmod hypot isclose log nextafter pow remainder")
OF_COMPLEX = functions(cmath, SHARED + " phase polar isinf isnan")
SPECIAL = (-math.inf, -2.0, -1.0, -0.0, 0.0, 1.0, 2.0, math.inf, math.nan)

pairs = [(x, y) for x in SPECIAL for y in SPECIAL]
for x, y in pairs + [(operand(), operand()) for _ in range(60 * SCALE)]:
    z, w = complex(x, y), complex(operand(), rng.choice((0, operand())))
    for function in OF_ONE:
        print(function.__name__, x, attempt(function, x))
    for function in OF_TWO + [cmath.rect]:
        print(function.__name__, x, y, attempt(function, x, y))
    for function in OF_COMPLEX + [abs]:
        print(function.__name__, z, attempt(function, z))
    print("log", z, w, attempt(cmath.log, z, w), attempt(cmath.log, w, z), cmath.isclose(z, w))
    print("pow", z, w, attempt(pow, z, w), attempt(pow, w, z), attempt(lambda: w / z), z * w)
    more = [operand() for _ in range(rng.randrange(40))]
    print(attempt(math.fsum, more + [x, y]), math.hypot(*more), math.dist(more, more[::-1]))
    n, k = rng.randrange(150), rng.randrange(80)
    print(
        math.comb(n, k), math.perm(n, k), math.factorial(k), attempt(math.ldexp, x, 20 * k - 8 * n)
    )
