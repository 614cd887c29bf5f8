def attempt(function, *args, **keywords):
    try:
        print(function(*args, **keywords))
    except TypeError as error:
        print(error)


def none(): return ()
def one(a): return a
def three(a, b, c): return a, b, c
def some(a, b=2, c=3): return a, b, c
def only(a, b=1, /, c=2): return a, b, c
def named(a, *, k, m=4, n): return a, k, m, n
def rest(a, *more, k=1, **others): return a, more, k, others
def both(a, /, **others): return a, others


calls = [
    ((), {}),
    ((1,), {}),
    ((1, 2), {}),
    ((1, 2, 3, 4), {}),
    ((1,), {"a": 2}),
    ((), {"a": 1, "b": 2}),
    ((1,), {"k": 5, "n": 6}),
    ((1, 2), {"k": 5}),
    ((1,), {"z": 0}),
    (tuple(range(12)), {"c": 1}),
]
for function in none, one, three, some, only, named, rest, both:
    for args, keywords in calls:
        attempt(function, *args, **keywords)


class Thing:
    def __init__(self, x=0): self.x = x
    def __call__(self, y, z=1): return self.x + y + z
    def bare(): return 1
    def spread(*args): return len(args)


class Wrong:
    def __init__(self): return 5


attempt(Thing().bare)
attempt(Thing().spread, *range(20))
attempt(Thing(1), 2)
attempt(Thing(1))
attempt(Thing, 1, 2)
for _ in range(3):
    attempt(lambda: Wrong())
attempt(lambda: one(*5))
attempt(lambda: one(1, *5))
attempt(lambda: one(**5))
attempt(lambda: one(**{1: 2}))
attempt(lambda: one(a=1, **{"a": 2}))
attempt(lambda: print(**{"sep": ""}, **{"sep": ""}))
attempt(lambda: (5)())
attempt(lambda: rest(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, k=1, p=2, q=3, r=4, s=5))
some.__defaults__ = (7, 8, 9, 10)
attempt(some)
attempt(some, 1, 2, 3, 4)
one.__code__ = three.__code__
attempt(one, 1, 2, 3)
