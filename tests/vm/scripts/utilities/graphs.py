"""graphlib and timeit."""

import itertools
import random
import timeit
from graphlib import TopologicalSorter


def attempt(action, *args):
    try:
        print(action(*args))
    except Exception as error:
        print(type(error), error)


random.seed(1)
for _ in range(60):
    graph = {random.randrange(12): random.choices(range(12), k=2) for _ in range(5)}
    attempt(list, TopologicalSorter(graph).static_order())
    sorter = TopologicalSorter(graph)
    for name in random.choices(["prepare", "get_ready", "done", "done", "add", "is_active"], k=8):
        attempt(getattr(sorter, name), *[random.randrange(12)] * (name in ("add", "done")))

clock = itertools.count().__next__
print(timeit.timeit("print(x)\nprint(2)", "x = 1", clock, 2), timeit.Timer("a\nb", print).src)
print(timeit.repeat(lambda: print("call"), timer=clock, repeat=2, number=1))
print(timeit.timeit("clock()", timer=clock, number=5, globals=globals()))
print(timeit.Timer(timer=itertools.count(0, 0.25).__next__).autorange(print))
print(timeit.timeit("clock", "from __main__ import clock", number=1) >= 0)
for statement in "return", "missing", 1:
    attempt(timeit.timeit, statement)
