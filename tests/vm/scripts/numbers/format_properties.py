"""Random format specs, valid or not, on every type of number."""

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


INF, NAN = float("inf"), float("nan")
NUMBERS = (
    0,
    7,
    -42,
    1234567,
    -(10**22),
    True,
    955,
    0.0,
    -0.0,
    1.0,
    -0.004,
    12345.678,
    1e16,
    2.5e-7,
)
NUMBERS += (99.9999, 100000.0, INF, -INF, NAN, 1j, -0.0 + 0j, 1234.5 - 2e20j, complex(NAN, -INF))
PIECES = (
    ("", "", "", "<", ">", "^", "=", "*^", "0=", "0<", "é>", "x="),
    ("", "", "+", "-", " "),
    ("", "", "", "", "z"),
    ("", "", "#"),
    ("", "", "0"),
    ("", "1", "4", "8", "9", "12", "15", "25", "١٢"),
    ("", "", "", "", ",", ",", "_", "_", ",_"),
    ("", "", "", "", ".0", ".1", ".3", ".12", "."),
    ("", "", "", *"dddbcoxXneEfffFgG%s", "ff", "é"),
)
for _ in range(3000 * SCALE):
    number, spec = rng.choice(NUMBERS), "".join([rng.choice(piece) for piece in PIECES])
    print(number, repr(spec), ascii(attempt(format, number, spec)))
for _ in range(1000 * SCALE):
    flags = "".join(rng.sample("-+ #0", rng.randrange(4)))
    size = rng.choice(("", "3", "14")) + rng.choice(("", ".0", ".5", "."))
    number, spec = rng.choice(NUMBERS), f"%{flags}{size}{rng.choice('diuoxXeEfFgG')}"
    print(number, spec, attempt(lambda: spec % number))
