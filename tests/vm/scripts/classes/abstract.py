"""abc, and the patterns of `match` that depend on classes."""

import abc
from collections.abc import Mapping, Sequence

def run(lines):
    """Runs each line, and prints its value or its error."""
    for line in filter(None, map(str.strip, lines.splitlines())):
        try:
            print(line, end=" -> ")
            exec(compile(line + "\n", "<line>", "single"), globals())
        except Exception as error:
            print(type(error).__name__, error)


class Shape(abc.ABC):
    @abc.abstractmethod
    def area(self):
        return 0

    @property
    @abc.abstractmethod
    def name(self):
        return "shape"


class Half(Shape):
    name = "half"


class Square(Half):
    def area(self):
        return super().area() + 1


class Quacks(abc.ABC):
    @classmethod
    def __subclasshook__(cls, other):
        return hasattr(other, "quack") or NotImplemented


class Pair:
    __match_args__ = ("x", "y")
    x, y = 1, 2

    def __len__(self):
        return 2

    def __getitem__(self, index):
        return (self.x, self.y)[index]


def describe(subject):
    match subject:
        case [first, *_]:
            return "sequence", first
        case {"key": value, **rest}:
            return "mapping", value, rest
        case Pair(a, y=b):
            return "pair", a, b
        case int(number):
            return "int", number


def repeated(subject):
    match subject:
        case Pair(_, x=_):
            return "matched"


def three(kind):
    match kind():
        case kind(_, _, _):
            return "matched"


run("""
    Shape()
    Half()
    Square().area(), sorted(Shape.__abstractmethods__), Square.__abstractmethods__
    Half.area = len; abc.update_abstractmethods(Half)().name
    isinstance(1, Shape), Half.register(int), isinstance(True, Shape), issubclass(int, Square)
    Square.register(Shape)
    Shape.register(1)
    issubclass(1, Shape)
    isinstance(type("Duck", (), {"quack": 1})(), Quacks), isinstance(1, Quacks)
    [describe(subject) for subject in (Pair(), "ab", True, {"key": 1, 2: 3}, {}, range(3))]
    repeated(Pair())
    three(Pair)
    three(int)
    three(type("Listed", (), {"__match_args__": []}))
    three(type("Numbered", (), {"__match_args__": (1, 2, 3)}))
    Sequence.register(Pair); describe(Pair()), isinstance(Pair(), Mapping)
""")
