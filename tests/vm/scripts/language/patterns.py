"""The match statement."""


class Point:
    __match_args__ = ("x", "y")
    ORIGIN = "origin"

    def __init__(self, x, y):
        self.x, self.y = x, y

    def __repr__(self):
        return f"Point({self.x}, {self.y})"


def classify(subject):
    match subject:
        case None | True:
            kind = "singleton"
        case -1 | 2.5 | 1 - 2j | "a" "b" | b"c" | Point.ORIGIN:
            kind = "value"
        case []:
            kind = "empty"
        case [(1 | 2) as small]:
            kind = "small"
        case [a, "and", b] | [b, "or", a] | [[a], [b]]:
            kind = "alternatives"
        case (first, *_, last) if first == last:
            kind = "same ends"
        case [0, *middle, [*inner]]:
            kind = "nested"
        case [*_]:
            kind = "sequence"
        case {"op": "add", 1: [n, _], **rest}:
            kind = "mapping"
        case {}:
            kind = "other mapping"
        case Point(0, y=0):
            kind = "origin"
        case Point(x, Point() as y) | Point(y=x, x=str(y)):
            kind = "point"
        case int(subject) | float(subject) if subject > 10:
            kind = "large"
        case _:
            kind = "nothing"
    return locals()


for subject in [
    *(None, True, 1, -1, 1 - 2j, "ab", b"c", "origin", "", (), [2], [3], range(4), 11, 10.5),
    *([1, "and", 2], (1, "or", 2), [[1], [2]], [5, 6, 5], [0, 1, 2, (3, 4)], [0, "xy"]),
    *({"op": "add", 1: (2, 3), "z": 0}, {"op": "add"}),
    *(Point(0, 0), Point(1, Point(2, 3)), Point("s", 4), Point(1, 2)),
]:
    print(classify(subject))


def binds_only_on_success(a, b):
    match a, b:
        case b, 0:
            return "first", a, b
        case b, a if a > 5:
            return "second", a, b
    return "none", a, b


print(binds_only_on_success(1, 0), binds_only_on_success(1, 9), binds_only_on_success(1, 2))

for pattern in "Point(1, 2, 3)", "Point(1, x=1)", "len()":
    try:
        exec(f"match Point(1, 2):\n case {pattern}: pass")
    except TypeError as error:
        print(error)
