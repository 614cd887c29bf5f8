# Loops that unpack pairs take a shortcut, which must leave every iterator as the long way would.
import itertools

for source in [1, 2, 3], (4, 5), "abc", "añb", b"xy", range(3), {7: 8}, [], "":
    print([(i, x) for i, x in enumerate(source, 2**62 - 2)])
    print([(a, b) for a, b in zip(source, "pq")], [(a, b) for a, b in zip([0] * 9, source)])

same = iter([1, 2, 3, 4, 5])
print([(a, b) for a, b in zip(same, same)], list(same))
left, right = iter([1, 2, 3]), iter([4])
print([(a, b) for a, b in zip(left, right)], list(left))

items = [1, 2, 3]
for i, x in enumerate(items):
    if i < 3:
        items.append(x * 10)
    elif i == 4:
        items.clear()
    print(i, x)

counted = enumerate("abcd")
for i, x in counted:
    print(i, x, next(counted))


def attempt(loop):
    try:
        print(loop())
    except (RuntimeError, ValueError, TypeError) as error:
        print(type(error).__name__, error)


def change(how):
    table = dict.fromkeys("abcd", 0)
    del table["b"]
    return [(k, v, how(table, k)) for k, v in table.items()]


attempt(lambda: change(lambda table, key: table.update(d=key)))
attempt(lambda: change(lambda table, key: table.pop(key)))
attempt(lambda: change(lambda table, key: table.update({key * 2: table.pop(key)})))
attempt(lambda: [(k, v) for k, v in reversed({1: 2, 3: 4}.items())])
attempt(lambda: [(k, v) for k, v in {"ab": 1, "cd": 2}])
attempt(lambda: [(k, v) for k, v in {1: "ab"}.values()])
attempt(lambda: [(a, b) for a, b in zip([1, 2], [3], strict=True)])
attempt(lambda: [(a, b) for a, b in zip([1], [2], [3])])
attempt(lambda: [(a, b) for a, b in zip([1])])
attempt(lambda: [a for a, a in zip([1], [2])])
attempt(lambda: [(i, a, b) for i, (a, b) in enumerate(itertools.pairwise("abc"))])


class Swapped(enumerate):
    def __next__(self):
        return super().__next__()[::-1]


def keeps_the_tuple():
    for pair in enumerate("ab"):
        i, x = pair
        print(pair, i, x)


keeps_the_tuple()
print([(a, b) for a, b in Swapped("ab")])
