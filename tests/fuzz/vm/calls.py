"""An input is a list of calls to built-ins, with awkward arguments and each other's results.

A call takes six bytes: two pick the function, one the number of arguments, and three pick those.
"""

import array
import builtins
import collections
import datetime
import decimal
import io
import re
import struct
import types

MODULES = """_bisect _functools _heapq binascii cmath collections itertools math operator re struct
    time unicodedata""".split()
CALL_BYTES = 6


def disturb():
    for victim in VICTIMS:
        victim.clear() if hasattr(victim, "clear") else victim.__delitem__(slice(None))


class Meddler:
    """Empties the containers that a built-in may be in the middle of using."""

    def __index__(self):
        disturb()
        return 2

    def __eq__(self, other):
        disturb()
        return other is not None

    def __iter__(self):
        disturb()
        return iter((1, 2))

    def __repr__(self):
        disturb()
        return "meddler"

    def __call__(self, *args, **keywords):
        disturb()
        return 1

    def __hash__(self):
        return 1

    __lt__ = __gt__ = __add__ = __radd__ = __getitem__ = __eq__
    __len__ = __index__


def generate():
    yield (yield 1)


class Plain:
    field = 1


VICTIMS = []
CONTAINERS = [
    [3, Meddler(), 1, 2], list(range(40)), {1: 2, "a": Meddler()}, {Meddler(): 1, 9: 3},
    {1, 9, "b"}, {Meddler(), 17}, bytearray(b"ab cd\xff" * 5),
    collections.deque([1, Meddler(), 3], 5), collections.OrderedDict(a=1, b=Meddler()),
    collections.defaultdict(Meddler()), array.array("i", range(9)),
]  # fmt: skip
VALUES = [
    *CONTAINERS, Meddler(), None, True, 0, 1, -1, 2, 7, -9, 256, 2**31, 2**47, 2**62, 2**63 - 1,
    -(2**63), 2**64, -(10**40), 0.5, -0.0, 1e308, float("inf"), float("nan"), 2 - 1j, "", "a",
    "ab cd\n", "é", "€ß", "😀\ud800", "utf-8", "big", "__class__", "__dict__", "%s{}", b"", b"B",
    b"12345678", (), (1, 2), ("a", [1]), [], {}, frozenset("ab"), range(5), range(2**64),
    slice(1, None), slice(None, None, -2), slice(Meddler(), 2**63), memoryview(b"abcdefgh"),
    memoryview(bytearray(8)), io.StringIO("a\nb"), io.BytesIO(b"a\nb"),
    io.BufferedReader(io.BytesIO()), io.TextIOWrapper(io.BytesIO(b"a\r\n")),
    decimal.Decimal("1.50"), decimal.Decimal("-9e99"), decimal.Context(), datetime.datetime.max,
    datetime.date.min, datetime.time(), datetime.timezone.utc, datetime.timedelta.max,
    re.compile("(a)|b"), re.match("(a)(b)?", "a"), struct.Struct("2h"), Plain, Plain(), generate,
    generate(), generate.__code__, property(len), len, int, str, tuple, type, list[int], int | str,
    KeyError(1), OSError(2, "x"), SyntaxError("x"), UnicodeDecodeError("a", b"b", 0, 1, "c"),
    ExceptionGroup("x", [ValueError()]), types.SimpleNamespace(a=1), types.ModuleType("m"),
    Plain().__init__, Meddler().__call__,
]  # fmt: skip
VICTIMS += CONTAINERS

FUNCTIONS = [
    value
    for module in (builtins, *map(__import__, MODULES))
    for name, value in sorted(vars(module).items())
    if callable(value) and not name.startswith("_")
]
FUNCTIONS += {type(value): None for value in VALUES}
NAMES = {}


def attribute_names(value):
    kind = type(value)
    if kind not in NAMES:
        NAMES[kind] = sorted({name for base in kind.__mro__ for name in vars(base)})
    return NAMES[kind]


def call(which, detail, shape, arguments):
    count, manner = shape % 4, shape // 4 % 16
    if manner < 4:
        return FUNCTIONS[(which * 256 + detail) % len(FUNCTIONS)](*arguments[:count])
    receiver = VALUES[-1 - which % len(VALUES)]
    if manner == 4:  # an object whose __init__ never ran
        return type(receiver).__new__(type("Derived", (type(receiver),), {}))
    if manner == 5:
        return type("Derived", (type(receiver),), {})(*arguments[:count])
    names = attribute_names(receiver)
    name = names[detail % len(names)]
    if manner == 6:
        return setattr(receiver, name, arguments[0]) if count else delattr(receiver, name)
    found = getattr(receiver, name)
    return found(*arguments[:count]) if callable(found) and manner != 7 else found


def check(data):
    for at in range(0, len(data) - CALL_BYTES + 1, CALL_BYTES):
        arguments = [VALUES[-1 - pick % len(VALUES)] for pick in data[at + 3 : at + CALL_BYTES]]
        try:
            result = call(*data[at : at + 3], arguments)
            if result is not None:
                VALUES.append(result)
                next(result) if hasattr(result, "__next__") else repr(result)
        except BaseException:
            pass


for value in VALUES:
    attribute_names(value)
