"""What iterators, operators and views pass on from the objects behind them."""

import operator
from array import array
from typing import NamedTuple


def attempt(action, *args):
    try:
        print(action(*args))
    except Exception as error:
        print(repr(error))


def returning():
    return 42
    yield


def delegating(iterator):
    print((yield from iterator))


class Sequence:
    __class_getitem__ = None

    def __getitem__(self, index):
        raise IndexError

    def __add__(self, other):
        return "added"

    def __length_hint__(self):
        raise RuntimeError("hint")


def twice_named():
    class Twice(NamedTuple, NamedTuple):
        pass


for adapt in enumerate, zip, lambda it: map(abs, it), lambda it: filter(None, it):
    attempt(next, adapt(returning()))
    attempt(list, delegating(adapt(returning())))
    attempt(list, adapt(returning()))
attempt(next, zip(returning(), strict=True))
attempt(operator.concat, Sequence(), [])
attempt(operator.iconcat, Sequence(), [])
attempt(operator.getitem, Sequence, int)
attempt(bytearray().extend, Sequence())
attempt(twice_named)

for code in "bBhHiIlLqQfd":
    numbers = array(code, [1, 2, 3, 4])
    with memoryview(numbers) as view, view[::2] as part:
        part[1] = 9
        view[:1] = array(code, [7])
        print(view.format, view.nbytes, part.tolist(), view == numbers, bytes(part), numbers)
    numbers.append(5)
view = memoryview(b"abc")
before = hash(view)
view.release()
print(hash(view) == before)
