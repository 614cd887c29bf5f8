"""Random near-numbers, given to each parser."""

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


PIECES = (*"0011279", *"0123", *"..__+-eEjJ() ", "0x", "0b", "0O", "f", "p", "inf", "NaN", "inity")
PIECES += ("٣", "\u2003", "\n", "\x1c", "\0", "é", "e400", "p2000", "12345678901234567890")
for _ in range(1200 * SCALE):
    text = "".join(rng.choices(PIECES, k=rng.randrange(7)))
    base = rng.choice((0, 0, 2, 8, 16, 36))
    print(attempt(int, text), attempt(int, text, base), attempt(int, text.encode()))
    print(attempt(float, text), attempt(complex, text), attempt(float.fromhex, text))
