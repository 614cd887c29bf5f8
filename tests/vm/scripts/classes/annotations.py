"""list[int], int | str, and typing."""

import collections.abc
from typing import *

def run(lines):
    """Runs each line, and prints its value or its error."""
    for line in filter(None, map(str.strip, lines.splitlines())):
        try:
            print(line, end=" -> ")
            exec(compile(line + "\n", "<line>", "single"), globals())
        except Exception as error:
            print(type(error).__name__, error)


T, U = TypeVar("T"), TypeVar("U", int, str, covariant=True)
P, Ts = ParamSpec("P"), TypeVarTuple("Ts")
UserId = NewType("UserId", int)


class Box(Generic[T]):
    item: "T"
    count: ClassVar[int] = 0

    def __init__(self, item=None):
        self.item = item


class Table(Dict[str, T], Generic[U, T]):
    pass


class Point(NamedTuple):
    x: int
    y: "Optional[float]" = None

    def twice(self):
        return self.x * 2


class Film(TypedDict, total=False):
    title: Required[str]
    year: Annotated[int, "AD"]


@runtime_checkable
class Closable(Protocol):
    def close(self): ...


class Titled(Protocol[T]):
    title: T


class Door(Closable):
    def close(self):
        return "closed"


@overload
def find(key: int) -> int: ...
def find(key: "list['Box[int]']", other: Annotated[str, 1] = None) -> None: ...


run("""
    list[int], dict[str, list[T]][int], tuple[int, ...], tuple[()], type[Box], [*tuple[int]]
    list[int]("ab"), list[int] == list[int], list[int].__origin__, list[int].append
    list[int][int]
    dict[T, U][int]
    isinstance([], list[int])
    int | None, (int | str) == (str | int), int | int, (list[T] | None)[int], Box | list[int]
    int | 1
    List[int], Dict[str, List[T]][int], Tuple[()], Tuple[int, ...], Set["Box"], Type[Any]
    List[int] is List[int], List[int].__args__, List.__origin__, Deque[int](), Counter[str]("aa")
    List[int, str]
    List[int]()
    List[(1, 2), 3]
    List[Optional]
    isinstance([], List), isinstance({}, Mapping), issubclass(list, Sequence)
    isinstance([], List[int])
    Union[int, Union[str, int]], Union[int], Optional[List[T]][int], Union[None, int], T | None
    Union[int, str] == (str | int), isinstance(1, Union[int, str]), Optional[int].__args__
    Union[()]
    Optional[int, str]
    Callable[[int, str], None], Callable[..., T][int], Callable[[], Any], Callable[P, T][[int], str]
    Callable[int]
    Callable[Concatenate[int, P], T][[str], int], P.args, collections.abc.Callable[[T], int][str]
    Literal[1, True, Literal["a", 1]], Literal[1] == Literal[True], Final[int], Annotated[T, 2][int]
    Tuple[T, *Ts][int, str, float], tuple[*Ts][()], Tuple[T, *Ts][*tuple[int, ...]]
    T, U, U.__constraints__, T.__module__, UserId, UserId(5), cast(int, "x"), Any, NoReturn
    TypeVar("V", int)
    Box[int], Box[int](1).__orig_class__, Box.__parameters__, Table.__parameters__, Table.__mro__
    Box[int, str]
    Generic[int]
    class C(Generic): pass
    class C(List[T], Generic[U]): pass
    class C(Union[int, str]): pass
    Point(1), Point(1, 2).twice(), Point._field_defaults, Point.__annotations__, Point.__bases__
    NamedTuple("N", [("a", int)])(1)
    class C(NamedTuple): a: int = 1; b: int
    Film(title="x"), Film.__required_keys__, Film.__optional_keys__, is_typeddict(Film)
    isinstance({}, Film)
    isinstance(Door(), Closable), isinstance(1, Closable), isinstance(1.0, SupportsAbs)
    isinstance(1, Titled)
    issubclass(int, Titled)
    Closable()
    class C(Box, Protocol): pass
    get_type_hints(find), get_type_hints(Box), get_type_hints(Point), len(get_overloads(find))
    get_type_hints(Film), get_type_hints(Film, include_extras=True)
    [get_origin(hint) for hint in (List[int], int | str, Optional[int], int, Annotated[int, 1])]
    [get_args(hint) for hint in (Callable[[int], str], dict[str, T], Literal[1], int)]
    IO[str], TextIO.__mro__, Pattern, assert_type(1, str)
""")
