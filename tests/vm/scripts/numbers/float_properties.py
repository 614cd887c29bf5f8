"""Floats from every binade: their text, rounding and arithmetic."""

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


def operand():
    kind = rng.randrange(7)
    if kind == 0:
        size = math.ldexp(rng.random(), rng.randint(-1074, 1024))
    elif kind == 1:
        size = math.nextafter(2.0 ** rng.randint(-1074, 1023), rng.choice((0, math.inf)))
    elif kind == 2:
        size = float(f"{rng.randrange(10 ** rng.randint(1, 17))}e{rng.randint(-30, 25)}")
    elif kind == 3:
        size = rng.randrange(4000) / rng.choice((1, 2, 8, 10, 1000))
    elif kind == 4:
        size = rng.choice((0.0, 1.0, math.inf, 5e-324, 1e23, 2.0 ** rng.randint(-1074, 1023)))
    else:
        size = rng.random() * 10 ** rng.randint(-5, 17)
    return rng.choice((size, -size))


for _ in range(500 * SCALE):
    x, y = operand(), operand()
    places = rng.choice((0, 1, 2, 3, 6, 15, 17, 30, rng.randrange(800)))
    print(x, x.hex(), hash(x), float(repr(x)) == x, float.fromhex(x.hex()) == x)
    print(f"{x:.{places}f} {x:.{places}e} {x:.{places}g} {x:#.{places}} {x:.{places}}")
    print(attempt(round, x), attempt(round, x, places), attempt(round, x, -places))
    print(attempt(divmod, x, y), attempt(pow, x, y), attempt(x.as_integer_ratio))
    digits = f"{rng.getrandbits(rng.randint(1, 90)):x}"
    print(attempt(float.fromhex, f"{digits[:3]}.{digits[3:]}p{rng.randint(-1100, 1030)}"))
    print(float(f"{rng.getrandbits(rng.randint(1, 90))}.{places}e{rng.randint(-345, 300)}"))

HALFWAY = f"{5**1075:01075}"
print(float("0." + HALFWAY), float("0." + HALFWAY + "0" * 900 + "1"), float("9007199254740993"))
