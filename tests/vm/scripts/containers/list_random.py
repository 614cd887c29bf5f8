"""Random operations on list, array and deque. An argument sets the number of rounds."""

import sys
from array import array
from collections import deque

ROUNDS = int(sys.argv[1]) if len(sys.argv) > 1 else 150
state = 3


def below(limit):
    global state
    state = (state * 1103515245 + 12345) % 2147483648
    return (state >> 8) % limit


def index():
    return below(30) - 15


def some_slice():
    start, stop = (None if below(4) == 0 else index() for _ in "ab")
    return slice(start, stop, (None, 1, 1, 2, 3, -1, -2, 2**70)[below(8)])


def items():
    return [below(9) for _ in range(below(6))]


SHARED = [
    lambda s, new: s.append(below(9)),
    lambda s, new: s.extend(items()),
    lambda s, new: s.extend(s) if len(s) < 9 else s.pop(),
    lambda s, new: s.insert(index(), below(9)),
    lambda s, new: s.remove(below(9)),
    lambda s, new: s.index(below(9), index(), index()),
    lambda s, new: (s.count(below(9)), below(9) in s, s[index()]),
    lambda s, new: s.__delitem__(index()),
    lambda s, new: s.__setitem__(index(), 7),
    lambda s, new: s.reverse(),
    lambda s, new: (s < new(items()), s + new(items()), s * (below(4) - 1)),
    lambda s, new: s.__imul__(below(3) if len(s) < 12 else 1),
]
SLICING = [
    lambda s, new: s[some_slice()],
    lambda s, new: s.__delitem__(some_slice()),
    lambda s, new: s.__setitem__(some_slice(), new(items())),
    lambda s, new: s.__setitem__(some_slice(), s if len(s) < 12 else new([])),
    lambda s, new: s.pop(index()),
]
RING = [
    lambda s, new: s.appendleft(below(9)),
    lambda s, new: s.extendleft(items()),
    lambda s, new: s.popleft(),
    lambda s, new: s.rotate(index()),
]

for new, actions in [
    (list, SHARED + SLICING),
    (lambda source: array("h", source), SHARED + SLICING),
    (deque, SHARED + RING),
    (lambda source: deque(source, 8), SHARED + RING),
]:
    sequence = new([])
    for _ in range(ROUNDS):
        try:
            print(actions[below(len(actions))](sequence, new), sequence)
        except (IndexError, ValueError) as error:
            print(error, sequence)
