from functools import lru_cache


class Point:
    def __init__(self, x):
        self.x = x

    def __repr__(self):
        print("repr ran")
        return "Point"

    @property
    def double(self):
        return self.x * 2


@lru_cache(None)
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


def walk(n):
    if n:
        yield from walk(n - 1)
    yield n


def unused():
    return 1


points = [Point(3), Point(1)]
points.append(points)
print(sorted(points[:2], key=lambda p: p.double), fib(6), list(walk(2)))
print(hash(points[0]) == hash(points[0]))
