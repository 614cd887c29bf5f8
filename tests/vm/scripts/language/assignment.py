"""Assignment: the order of evaluation, and values that share a register with their target."""


def attempt(function, *arguments):
    try:
        print(function.__name__, function(*arguments))
    except Exception as error:
        print(function.__name__, type(error).__name__, error)


def noted(value):
    print("  evaluated", value)
    return value


def swaps(a, b, c):
    a, b = b, a
    a, b, c = c, a, b
    a, b = b, a + b
    b, c = c + 1, b
    (a, b), c = (c, a), b
    return a, b, c


def swap_items(items, i):
    i, items[i] = items[i], i
    items[i], i = i, items[i]
    items[0], items[-1] = items[-1], items[0]
    return items, i


def target_is_an_operand(x, y):
    x = y and x
    y = [y, *[y], y]
    x = 0 < x < x + 1
    y = {"old": y, **{"again": y}}
    x = (x, *y, x)
    y = f"{x}{y}"
    return x, y


def chained(pair):
    pair, second = whole = pair
    node = node[0] = [None]
    first = last = first_again = second * 2
    return pair, whole, node, first, last, first_again


def failure_keeps_the_old_value():
    x, y = 1, 2
    for source in ([7], [7, 8, 9], None):
        try:
            x, y = source
        except (TypeError, ValueError) as error:
            print(" ", error, x, y)
    try:
        x = [x, *None]
    except TypeError as error:
        print(" ", error, x)
    try:
        x, y = 5, 1 // 0
    except ZeroDivisionError:
        print(" ", x, y)
    try:
        x, None.a, y = 10, 20, 30
    except AttributeError:
        print(" ", x, y)
    try:
        x, None.a, y = iter([40, 50, 60])
    except AttributeError:
        return x, y


def starred():
    first, *rest = "abc"
    *most, last = range(3)
    [one, *none, two] = 1, 2
    (*alone,) = {1: 2}
    () = []
    for head, *tail in [(1, 2, 3), (4,)]:
        print(" ", head, tail)
    too, few, *items = [1]
    return first, rest, most, last, one, none, two, alone


def order():
    table = {}
    noted(table)[noted("key")] = table[noted("other")] = noted("value")
    noted(table)[noted("key")] += noted("!")
    return {noted(1): noted(2), noted(3): noted(4)}, table


def walrus_changes_an_operand(x):
    print(" ", x + (x := 10) + x, [x, (x := 1), x], x < (x := 5) <= x)
    x += (x := 100)
    items = [0, 1, 2]
    items[(x := 0)] = x
    x = items[(x := 1)] = "stored"
    return x, items, max(x, (x := "zz"), "a")


def augmented():
    numbers = same = [1]
    numbers += (2,)
    numbers *= 2
    n = 7
    n -= 1
    n **= 2
    n //= 5
    n <<= 4
    n |= 3
    n ^= 6
    n &= 0xFE
    n >>= 1
    n %= 37
    n /= 4
    return same, n


def deletion():
    a, b, items = 1, 2, list(range(8))
    del (a, [b]), items[::3], items[0]
    print(" ", items, locals())
    del a


attempt(swaps, 1, 2, 3)
attempt(swap_items, [2, 0, 1], 0)
attempt(target_is_an_operand, 3, 4)
attempt(chained, (1, 2))
attempt(failure_keeps_the_old_value)
attempt(starred)
attempt(order)
attempt(walrus_changes_an_operand, 1)
attempt(augmented)
attempt(deletion)
