"""pprint and reprlib on random nested data. An argument sets the number of rounds."""

import pprint
import reprlib
import sys
from collections import ChainMap, Counter, OrderedDict, UserList, defaultdict, deque
from dataclasses import dataclass, field
from types import MappingProxyType, SimpleNamespace

ROUNDS = int(sys.argv[1]) if len(sys.argv) > 1 else 25
state = 6


def below(limit):
    global state
    state = (state * 1103515245 + 12345) % 2147483648
    return (state >> 8) % limit


def text():
    return "".join(["ab", "cdefg", " ", " ", "\n", "'"][below(6)] for _ in range(below(16)))


def number():
    return 7 ** below(12)


def table(depth):
    return {(text, number)[below(2)](): value(depth) for _ in range(below(4))}


def items(depth):
    return [value(depth) for _ in range(below(6))]


@dataclass
class Record:
    shown: object
    hidden: int = field(default=0, repr=False)


LEAVES = [text, number, number, lambda: text().encode(), lambda: bytearray(text().encode())]
BRANCHES = [
    items,
    items,
    table,
    lambda depth: tuple(items(depth)),
    lambda depth: (set, frozenset)[below(2)](number() for _ in range(below(9))),
    lambda depth: deque(items(depth), (None, 9)[below(2)]),
    lambda depth: (OrderedDict, MappingProxyType, ChainMap)[below(3)](table(depth)),
    lambda depth: defaultdict(list, table(depth)),
    lambda depth: Record(value(depth)),
    lambda depth: Counter(text()),
    lambda depth: UserList(items(depth)),
    lambda depth: SimpleNamespace(first=value(depth), second=value(depth)),
]


def value(depth):
    if depth == 0 or below(5) == 0:
        return LEAVES[below(len(LEAVES))]()
    return BRANCHES[below(len(BRANCHES))](depth - 1)


for _ in range(ROUNDS):
    sample = value(3)
    pprint.pprint(
        sample,
        width=5 + below(60),
        indent=(1, 1, 0, 4)[below(4)],
        depth=(None, None, 2)[below(3)],
        compact=below(2),
        sort_dicts=below(3),
        underscore_numbers=below(2),
    )
    print(reprlib.repr(sample), pprint.isreadable(sample))

loop = [1]
loop.append(loop)
print(pprint.isrecursive(loop), pprint.saferepr(loop)[:27], pprint.pp({"b": 1, "a": 2}))
