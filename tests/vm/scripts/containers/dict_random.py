"""Random operations on dict and OrderedDict. An argument sets the number of rounds."""

import sys
from collections import OrderedDict

ROUNDS = int(sys.argv[1]) if len(sys.argv) > 1 else 10
state = 2


def below(limit):
    global state
    state = (state * 1103515245 + 12345) % 2147483648
    return (state >> 8) % limit


KEYS = [lambda n: n, lambda n: n << 40, str, lambda n: (n % 7, n // 7), lambda n: n / 2]


def swap_keys_while_iterating(table, make):
    """How far this gets depends on when the table is rebuilt."""
    seen = []
    try:
        for key in table:
            seen.append(key)
            table[make(1000 + len(seen))] = table.pop(key)
    except RuntimeError as error:
        seen.append(str(error))
    return seen


for round_number in range(ROUNDS):
    make, span = KEYS[below(len(KEYS))], (6, 20, 150)[below(3)]
    table = OrderedDict() if round_number % 2 else {}
    for step in range(200):
        key, action, result = make(below(span)), below(14), None
        if action < 5:
            table[key] = step
        elif action < 7:
            result = table.pop(key, "absent")
        elif action == 7:
            result = table.setdefault(key, -step), table.get(make(below(span)))
        elif action == 8 and table:
            result = table.popitem(below(2)) if round_number % 2 else table.popitem()
        elif action == 9:
            table.update((make(below(span)), step) for _ in range(below(5)))
        elif action == 10:
            copy = table.copy()
            result = copy == table, next(reversed(table), None), next(iter(table.items()), None)
            table = copy if below(4) == 0 else table | {key: step}
        elif round_number % 2 and key in table:
            table.move_to_end(key, below(2))
        if result is not None and step % 5 == 0:
            print(result)
    print(table, list(reversed(table.values())))

for size in range(1, 24):
    print(size, swap_keys_while_iterating({key: 0 for key in range(size)}, int))
