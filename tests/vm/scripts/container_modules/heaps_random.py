"""heapq and bisect on random data. An argument sets the number of rounds."""

import sys
from bisect import *
from heapq import *

ROUNDS = int(sys.argv[1]) if len(sys.argv) > 1 else 8
state = 5


def below(limit):
    global state
    state = (state * 1103515245 + 12345) % 2147483648
    return (state >> 8) % limit


def show(lines):
    for source in lines.strip().replace("\n", " ; ").split(" ; "):
        try:
            print(source, "->", repr(eval(source)))
        except Exception as error:
            print(source, "->", type(error).__name__, error)


MAKERS = [lambda: below(30), lambda: (below(4), "abc"[below(3)], below(3)), lambda: below(9) / 2]

for round_number in range(ROUNDS):
    make = MAKERS[round_number % 3]
    heap = [make() for _ in range(below(40))]
    heapify(heap)
    taken = []
    for _ in range(40):
        heappush(heap, make())
        action = (heappop, heapreplace, heappushpop)[below(3)]
        taken.append(action(heap) if action is heappop else action(heap, make()))
    print(heap, taken)
    for count in -1, 0, 1, 4, 40:
        print(nlargest(count, iter(taken), key=hash)[:5], nsmallest(count, taken)[-3:])
    runs = [sorted(taken[start::3], key=str, reverse=True) for start in range(3)]
    print(list(merge(*runs, key=str, reverse=True))[::4], list(merge([], sorted(heap)))[:3])
    ordered = []
    for item in taken:
        (insort_left, insort)[below(2)](ordered, item)
    print([(bisect_left(ordered, x), bisect(ordered, x, below(9), 30)) for x in heap[:6]])

show("""
heappush(1, 2) ; heappush([]) ; heappop(()) ; heappop([]) ; heappop() ; heapreplace([], 1)
heapify(None) ; heappush([(1, {})], (1, {2: 3})) ; nlargest(2, [1, True, 1.0])
nsmallest(2, iter([1, True, 1.0])) ; bisect([], 1, -1) ; bisect([]) ; bisect([], 1, 0, "a")
bisect(1, 1) ; bisect({1: 1}, 1) ; bisect({1}, 1) ; insort((), 1) ; bisect([1], 1, 0, 5)
bisect_left(range(10**18), 10**30, key=lambda n: n * n) ; bisect(a="abc", x="b", hi=None)
bisect([1], "a")
""")
