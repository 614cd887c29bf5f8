"""Containers that change during an iteration, a comparison, a lookup or a sort."""

import heapq
from bisect import insort
from collections import OrderedDict, deque


class Meddler:
    """Runs an action the first time that it is compared, converted or shown."""

    def __init__(self, action, answer=False):
        self.action, self.answer = action, answer

    def __eq__(self, other=None):
        action, self.action = self.action, lambda: None
        action()
        return self.answer

    __lt__ = __gt__ = __eq__

    def __hash__(self):
        return 1

    def __index__(self):
        return int(self.__eq__())

    def __repr__(self):
        return f"Meddler({self.__eq__()})"


def attempt(container, action):
    try:
        print(action(container), end=" ")
    except Exception as error:
        print(type(error).__name__, error, end=" ")
    print(len(container))


def infested(container, add, answer=False):
    add(container, Meddler(container.clear, answer))
    return container


for answer in False, True:
    for kind in list, deque:
        for action in [
            lambda c: 5 in c,
            lambda c: c.count(5),
            lambda c: c.index(5),
            lambda c: c.remove(5),
            lambda c: c == type(c)([1, 2, 3]),
            lambda c: c < type(c)([1, 2, 4]),
            repr,
        ]:
            attempt(infested(kind([1, 3]), lambda c, m: c.insert(1, m), answer), action)
    for action in [lambda c: c[1], lambda c: c.pop(1), lambda c: c.setdefault(1), repr]:
        attempt(infested({2: 2}, dict.setdefault, answer), action)
    for action in [lambda c: 1 in c, lambda c: c.add(1), lambda c: c.remove(1), lambda c: c - {1}]:
        attempt(infested({2}, set.add, answer), action)

for action in [
    lambda c: c[Meddler(c.clear)],
    lambda c: c[Meddler(c.clear) : 3],
    lambda c: c.pop(Meddler(c.clear)),
    lambda c: c.insert(Meddler(c.clear, True), 0),
    lambda c: c.__setitem__(slice(1, 3), (c.pop() for _ in "ab")),
    lambda c: c.sort(key=lambda item: c.append(item) or item),
    lambda c: c.sort(key=lambda item: len(c)),
    lambda c: c.sort(key=lambda item: 1 // (item - 2)),
    lambda c: heapq.heappush(c, Meddler(c.clear)),
    lambda c: heapq.heappushpop(c, Meddler(c.clear, True)),
    lambda c: insort(c, Meddler(c.clear, True)),
    lambda c: [c.remove(item) for item in c],
    lambda c: [(item, c.clear()) for item in reversed(c)],
]:
    attempt([1, 2, 3], action)

for kind in dict, OrderedDict:
    for size in 1, 3:
        attempt(kind.fromkeys(range(size)), lambda c: [c.pop(key) for key in c])
        attempt(kind.fromkeys(range(size)), lambda c: [c.setdefault(~k) for k, _ in c.items()])
        attempt(kind.fromkeys(range(size)), lambda c: [c.clear() for _ in reversed(c)])
        attempt(kind.fromkeys(range(size)), lambda c: [c.update({key: 1}) for key in c])
attempt(OrderedDict(a=1, b=2), lambda c: [c.move_to_end(key) for key in c])
attempt({1, 2}, lambda c: [c.add(item + 9) for item in c])
attempt(deque([1]), lambda c: [c.append(0) for _ in c])
attempt(deque([1]), lambda c: [c.append(0) for _ in reversed(c)])

for wrap in lambda x: [x], lambda x: (x,), lambda x: {0: x}, lambda x: deque([x]):
    left, right = 0, 0
    for _ in range(1200):
        left, right = wrap(left), wrap(right)
    for action in lambda: left == right, lambda: repr(left):
        try:
            action()
        except RecursionError:
            print("too deep")

# A key added after popitem takes the place of the one that was popped.
for size in 1, 2, 5, 6, 11:
    table, seen = dict.fromkeys(range(size)), []
    try:
        for key in table:
            seen.append(key)
            table.popitem()
            table[-len(seen)] = key
    except RuntimeError as error:
        print(error)
    print(seen, table, table.copy(), list(reversed(table)))
