"""functools and operator: results and error messages."""

import operator
from collections import abc
from functools import *
from operator import attrgetter, itemgetter, methodcaller


def show(lines):
    for source in lines.strip().replace("\n", " ; ").split(" ; "):
        try:
            print(source, "->", repr(eval(source)))
        except Exception as error:
            print(source, "->", type(error).__name__, error)


def echo(*args, **keywords):
    """Gives back its arguments."""
    return args, keywords


@cache
def paths(rows, columns):
    return 1 if rows * columns == 0 else paths(rows - 1, columns) + paths(rows, columns - 1)


@singledispatch
def describe(value):
    return "thing"


describe.register(int | float, lambda value: "number")
describe.register(abc.Sized, lambda value: "sized")
describe.register(abc.Mapping)(lambda value: "mapping")
describe.register(abc.Iterable, lambda value: "iterable")


class Shape:
    named = partialmethod(echo, 1, key=2)

    @cached_property
    def area(self):
        print("  measuring")
        return 4

    @lru_cache(maxsize=None)
    def depth(self, count):
        return count and 1 + self.depth(count - 1)

    @singledispatchmethod
    def scale(self, factor):
        return "any"

    scale.register(int, lambda self, factor: "whole")


for root in "lt", "le", "gt", "ge":
    test = getattr(operator, root)
    methods = {f"__{root}__": lambda a, b: test(a.n, b.n), "__eq__": lambda a, b: a.n == b.n}
    Rank = total_ordering(type("Rank", (), methods))
    low, high = Rank(), Rank()
    low.n, high.n = 1, 2
    print([(a < b, a <= b, a > b, a >= b) for a, b in [(low, high), (high, low), (low, low)]])

for size in 0, 1, 3, None:
    cached = lru_cache(size, typed=size == 1)(echo)
    for key in [1, 2, 1, 3, 1.0, 4, 2, 1, "a", (1,), 1, 2, 2, True]:
        cached(key), cached(key, scale=key)
    print(cached.cache_info(), cached.cache_parameters(), cached.cache_clear(), cached.cache_info())


@cache
def endless(depth):
    return endless(depth + 1)


def overflow(padding):
    """Each cached call takes two levels, and either may be the one too many."""
    if padding:
        return overflow(padding - 1)
    try:
        endless(0)
    except RecursionError as error:
        print(error, endless.cache_info())


overflow(0), overflow(1)
shape, bound = Shape(), partial(echo, 1, a=2)
show("""
reduce(max, "abc") ; reduce(max, [], 0) ; reduce(max, []) ; reduce(max, 1) ; reduce(max)
bound(3, a=4, b=5) ; partial(bound, 6).args ; partial(echo, *range(9))(*range(9))
partial(max, 1, a=2) ; partial() ; partial(1) ; setattr(bound, "func", len) ; bound.__setstate__(1)
bound.__reduce__()[2][1:] ; sorted("bca", key=cmp_to_key(lambda a, b: ord(b) - ord(a)))
cmp_to_key(max)(1) < 1 ; cmp_to_key(max)() ; paths(12, 12) ; paths.cache_info() ; paths([], 1)
paths.__name__ ; paths.__wrapped__(1, 1) ; type(paths) ; lru_cache("a") ; lru_cache(echo).__doc__
shape.depth(300) ; shape.area + shape.area ; vars(shape) ; shape.named(3)[0][1:] ; shape.scale(1)
shape.scale("") ; total_ordering(Shape) ; wraps(echo)(bound).__name__ ; describe(True)
describe(1j) ; describe({}) ; describe(iter("")) ; describe([]) ; describe()
itemgetter(1, 0)("ab") ; itemgetter(slice(1))([1, 2]) ; itemgetter(5)("") ; itemgetter()
itemgetter("a", 1) ; attrgetter("real.imag", "imag")(1j) ; attrgetter(1) ; attrgetter("x")(1)
methodcaller("split", sep="b")("abc") ; methodcaller() ; methodcaller("f", 1, a=2)
operator.concat(1, 2) ; operator.iconcat([1], "a") ; operator.neg() ; operator.countOf("aba", "a")
operator.indexOf("ab", "c") ; operator.length_hint(iter("ab")) ; operator.add(1)
operator.length_hint(1, -1) ; operator.call(echo, 1, a=2) ; operator.__not__([])
operator.index(1.0)
[getattr(operator, n)(13, 3) for n in "sub ifloordiv mod pow lshift and_ ixor ge is_not".split()]
operator.__all__
""")
