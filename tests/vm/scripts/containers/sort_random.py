"""The sort makes CPython's comparisons, in its order. An argument sets the number of rounds."""

import sys

ROUNDS = int(sys.argv[1]) if len(sys.argv) > 1 else 5
state = 4


def below(limit):
    global state
    state = (state * 1103515245 + 12345) % 2147483648
    return (state >> 8) % limit


class Watched:
    trail = 0

    def __init__(self, value):
        self.value = value

    def __lt__(self, other):
        Watched.trail = (Watched.trail * 31 + self.value * 7 + other.value) % 1000000007
        return self.value < other.value


class Fickle(Watched):
    def __lt__(self, other):
        return super().__lt__(other) != (below(20) == 0)


def in_runs(count):
    values = []
    while len(values) < count:
        start, spread = below(1000), 1 + below(300)
        run = sorted([start + below(spread) for _ in range(1 + below(count // 3 + 1))])
        values += run[::-1] if below(4) == 0 else run
    return values


KEYS = [
    lambda n: n * scale,
    lambda n: n % 17 * scale,
    lambda n: (n % 9 - 4) * (-0.0, 5e-324, 1e300, 1 + n * 2**-52)[n % 4],
    lambda n: "\0\xffab"[n % 5 :] + "0" * (n % 7) + str(n % 11),
    lambda n: (n % 5 * scale, -n % 7 * scale, n % 2),
    lambda n: [n % 3, n * scale],
    lambda n: (n % 3,) * (n % 4),
]

for round_number in range(ROUNDS):
    count = (3, 30, 70, 300, 900)[round_number % 5]
    values = in_runs(count) if below(3) else [below(count) for _ in range(count)]
    for kind in Watched, Fickle:
        ordered = sorted(values, key=kind, reverse=round_number % 3 == 0)
        print(len(values), Watched.trail, hash(tuple(ordered)))
    scale = (1, -3, 2**20, 2**51)[below(4)]
    for key in KEYS if count == 300 else [KEYS[below(len(KEYS))]]:
        print(hash(tuple(sorted(values, key=key, reverse=round_number % 2 == 0))), end=" ")
        print(hash(repr(sorted(map(key, values), reverse=round_number % 3 == 0))), end=" ")
    print(sorted(values[:40], key=str)[:4], sorted((n % 3, str(n)) for n in values[:40])[:3])

extremes = [(-1) ** n * (2**62 - 1 - below(9)) for n in range(400)]
print(sorted(extremes)[198:202], sorted([3.0, float("nan"), 1, True, 2**70, -0.0, 0]))
