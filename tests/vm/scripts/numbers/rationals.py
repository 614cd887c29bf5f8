"""fractions, numbers and statistics."""

import math
import numbers
import operator
import statistics
from fractions import Fraction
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


def operand():
    top = rng.choice((0, 1, rng.randint(-20, 20), rng.randint(-(10**25), 10**25)))
    return rng.choice((top, top / 8, Fraction(top, rng.randint(1, 12)), Fraction(top, 2**61 - 1)))


OPERATORS = "add sub mul truediv floordiv mod lt le eq gt ge".split()
for _ in range(60 * SCALE):
    a, b = Fraction(operand()), rng.choice((operand(), operand(), math.inf, math.nan, 2 + 0j, "1"))
    for function in [getattr(operator, name) for name in OPERATORS] + [divmod]:
        print(repr(attempt(function, a, b)), repr(attempt(function, b, a)))
    power = Fraction(rng.randint(-4, 4), rng.choice((1, 1, 2)))
    print(attempt(pow, a, power), attempt(pow, b, power), hash(a), a.limit_denominator(7), float(a))
    print(round(a), repr(round(a, 1)), repr(round(a, -1)), int(a), math.ceil(a), abs(a), bool(a))
for _ in range(300 * SCALE):
    text = "".join(rng.choices((*"0112235_./eE-+ ", "٣"), k=rng.randrange(6)))
    print(repr(text), repr(attempt(Fraction, text)))
print(attempt(Fraction, 1.5, 2), attempt(Fraction, []), attempt(Fraction.from_float, "1"))
print(
    attempt(format, Fraction(1, 2), ".2f"), Fraction(Fraction(1, 2), -3), Fraction.from_float(0.1)
)

for name in numbers.__all__:
    kind = getattr(numbers, name)
    print(
        sorted(kind.__abstractmethods__), [isinstance(x, kind) for x in (1, 1.0, 1j, Fraction(1))]
    )

OF_DATA = """mean fmean geometric_mean harmonic_mean median median_low median_high median_grouped
    mode multimode quantiles variance pvariance stdev pstdev""".split()
MAKERS = (
    lambda: rng.randrange(9),
    lambda: rng.uniform(0, 100),
    lambda: Fraction(rng.randint(1, 9), 4),
    lambda: rng.choice((1, 2.5, True, Fraction(1, 3), -4, 1e150)),
    lambda: rng.choice((1, 2.5, 3, 4, math.inf)),
)
for _ in range(25 * SCALE):
    size, make = rng.randrange(7), rng.choice(MAKERS)
    x, y = [make() for _ in range(size)], [make() for _ in range(size)]
    for name in OF_DATA:
        print(name, x, repr(attempt(getattr(statistics, name), x)))
    for name in "covariance correlation linear_regression fmean harmonic_mean".split():
        print(name, x, y, attempt(getattr(statistics, name), x, y))
    print(attempt(statistics.variance, x, 2), attempt(statistics.NormalDist.from_samples, x))
    print(attempt(lambda: statistics.quantiles(x, n=5, method="inclusive")))
    curve = statistics.NormalDist(rng.uniform(-5, 5), rng.uniform(0.1, 3))
    print(
        [curve.inv_cdf(rng.random() ** power) for power in (1, 5, 40)], curve.cdf(1), curve.pdf(1)
    )
    print(
        curve.overlap(2 * curve + 1), curve.overlap(curve - 1), 1 - curve, curve.samples(2, seed=1)
    )
print(attempt(statistics.mean, ["a"]), statistics.mode("abb"), attempt(statistics.median, "ab"))
