"""Random operations leave sets in CPython's order. An argument sets the number of rounds."""

import sys

ROUNDS = int(sys.argv[1]) if len(sys.argv) > 1 else 12
state = 1


def below(limit):
    global state
    state = (state * 1103515245 + 12345) % 2147483648
    return (state >> 8) % limit


MAKERS = [
    lambda: below(40),
    lambda: below(3000) - 1500,
    lambda: below(64) << 10,
    lambda: "w%d" % below(90),
    lambda: (below(9), below(9) - 3),
    lambda: below(80) / 4,
    lambda: below(50) * 2**61 - 1,
    lambda: frozenset((below(5), below(12))),
]
OPERATORS = ["__or__", "__and__", "__sub__", "__xor__", "__ior__", "__iand__", "__isub__"]
METHODS = """union intersection difference symmetric_difference update intersection_update
difference_update symmetric_difference_update isdisjoint issubset issuperset""".split()

for _ in range(ROUNDS):
    makers = [MAKERS[below(len(MAKERS))] for _ in range(1 + below(2))]
    scale = (4, 12, 40, 90)[below(4)]

    def some():
        return [makers[below(len(makers))]() for _ in range(below(scale))]

    sets = [set(some()) for _ in range(3)]
    for _ in range(25):
        at, action = below(3), below(10)
        target, other, result = sets[at], sets[below(3)], None
        if action == 0:
            for item in some():
                target.add(item)
        elif action == 1:
            for item in some() + list(target)[:: 1 + below(3)]:
                target.discard(item)
        elif action == 2:
            result = [target.pop() for _ in range(below(len(target) + 1))]
        elif action == 3:
            sets[at] = (set, set.copy, lambda s: set(frozenset(s)))[below(3)](other)
        elif action == 4:
            sets[at] = getattr(target, OPERATORS[below(len(OPERATORS))])(other)
        elif action == 5:
            keys = dict.fromkeys(some()).keys()
            operand = (other, some(), dict.fromkeys(some()).keys())[below(3)]
            result = keys & operand, keys | operand, keys - operand, keys ^ operand, other - keys
        else:
            operands = [other, other, frozenset(some()), some(), dict.fromkeys(some())]
            method = METHODS[below(len(METHODS))]
            count = 1 if method.startswith(("is", "sym")) else 1 + below(2)
            result = getattr(target, method)(*[operands[below(5)] for _ in range(count)])
        print(action, hash(repr((result, sets[at]))), hash(frozenset(target)), target <= other)

large = set(range(0, 7 * 90000, 7))
print(hash(tuple(large)), large.pop())

# CPython refills a constant set once more if it interned one of these words as it started.
print({"left", "pear", "plum", "kiwi"}, {"name", "fig", "lime"}, {"count", "oak", "elm", "ash"})
print({"start", "fox", "hen", "owl"}, {"value", "red", "tan", "jet"}, {"path", "ant", "bee", "fly"})
print({"mode", "ivy", "yew", "fir"}, {"data", "cod", "eel", "ray"}, {"top", "hat", "cap", "wig"})
print({"dog", "up", "not"}, {"three", "dog", "and", "up"})
