"""Ranges and slices with small and huge bounds."""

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


def bound():
    return rng.choice((0, 0, 0, 0, 2**62, -(2**62), 2**63, -(2**63), 10**30)) + rng.randint(-9, 9)


def first_items(iterator):
    return [item for _, item in zip("abc", iterator)], iterator.__length_hint__()


for _ in range(500 * SCALE):
    span = range(bound(), bound(), bound() or 1)
    cut = slice(*[rng.choice((None, bound())) for _ in range(3)])
    item = bound()
    print(
        span, attempt(len, span), bool(span), first_items(iter(span)), first_items(reversed(span))
    )
    print(attempt(lambda: span[cut]), attempt(lambda: span[item]), attempt(cut.indices, item))
    print(item in span, span.count(item), attempt(span.index, item), span == span[:2])
    print(attempt(lambda: "abcdefghijk"[cut]), attempt(lambda: list(range(7))[cut]))
