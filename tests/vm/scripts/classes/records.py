"""dataclasses, ending with a traceback through a generated method."""

from dataclasses import *
from typing import ClassVar, List

def run(lines):
    """Runs each line, and prints its value or its error."""
    for line in filter(None, map(str.strip, lines.splitlines())):
        try:
            print(line, end=" -> ")
            exec(compile(line + "\n", "<line>", "single"), globals())
        except Exception as error:
            print(type(error).__name__, error)


@dataclass(order=True)
class Item:
    name: str
    price: float = 1.5
    tags: List[str] = field(default_factory=list, compare=False)
    secret: int = field(default=0, repr=False, init=False)
    made: ClassVar[int] = 0
    quoted: "ClassVar[int]" = 0


@dataclass(frozen=True, slots=True)
class Point:
    x: int
    y: int = 0


@dataclass
class Order(Item):
    scale: InitVar[int] = 1
    _: KW_ONLY
    where: Point

    def __post_init__(self, scale):
        self.price /= scale


def made(fields, **options):
    return make_dataclass("Made", fields, **options)


run("""
    Item("a"), Item("a") == Item("a", tags=[1]), Item("a") < Item("b"), Item("a") == ("a", 1.5)
    Item.__doc__, Order.__doc__, Order.__match_args__, Item.__dataclass_params__
    [f.name for f in fields(Order)], is_dataclass(Item), is_dataclass(1), Item.__init__.__qualname__
    Item()
    Item("a", 1, [], 2)
    Item("a") < 1
    hash(Item("a"))
    item = Item("a"); item.tags.append(item); item
    order = Order("b", 6, scale=2, where=Point(1)); order, asdict(order), astuple(order)
    replace(order, name="c"), replace(Point(1), y=2)
    replace(order, secret=1)
    asdict(Item)
    fields(1)
    hash(Point(1, 2)) == hash((1, 2)), Point.__slots__, hasattr(Point(1), "__dict__")
    Point(1).x = 2
    del Point(1).x
    made([("a", int, 1), "b"])
    made([("a", list, [])])
    made(["a", "a"])
    made(["class"])
    made(["a"], bases=(Point,))
    made(["a"], order=True, eq=False)
    made(["a"], order=True, namespace={"__lt__": None})
    made(["self", "object"], frozen=True)(1, 2), made([])() == made([])()
    made(["a"], kw_only=True)(1)
    field(default=1, default_factory=int)
    dataclass(type("Bare", (), {"a": field()}))
""")
Order("c", scale=0, where=None)
