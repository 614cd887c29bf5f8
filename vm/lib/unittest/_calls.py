"""The records of calls to mocks, and the special values that go with them."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def is_dunder(name: str) -> bool:
    return len(name) > 4 and name.startswith("__") and name.endswith("__")


def signature(name: str, args: tuple, kwargs: dict) -> str:
    shown = [*map(repr, args), *(f"{key}={value!r}" for key, value in kwargs.items())]
    return f"{name}({', '.join(shown)})"


def joined(parent: str, child: str) -> str:
    """A path such as `a().b`, from its two parts."""
    return parent + "." * bool(parent and child and child[0] != "(") + child


class _SentinelObject:
    __module__ = "unittest.mock"

    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return f"sentinel.{self.name}"

    __reduce__ = __repr__


class _Sentinel:
    __module__ = "unittest.mock"

    def __getattr__(self, name: str) -> _SentinelObject:
        if name == "__bases__":
            raise AttributeError
        return vars(self).setdefault(name, _SentinelObject(name))


class _ANY:
    __module__ = "unittest.mock"

    def __eq__(self, other: object) -> bool:
        return True

    def __ne__(self, other: object) -> bool:
        return False

    def __repr__(self) -> str:
        return "<ANY>"


def _parts(value: "Any") -> "tuple[str, Any, Any] | None":
    """The name, arguments and keywords of a call, written in any of the accepted ways."""
    found: dict[type, Any] = {str: "", tuple: (), dict: {}}
    if not isinstance(value, (tuple, list)) or len(value) > 3:
        return None
    for item in value:
        found[next((kind for kind in found if isinstance(item, kind)), dict)] = item
    return found[str], found[tuple], found[dict]


class _Call(tuple):
    """(args, kwargs) or (name, args, kwargs). Attributes and calls extend the name."""

    __module__ = "unittest.mock"
    _mock_path: str | None = None
    _mock_before: "Any" = None

    def __eq__(self, other: object) -> bool:
        mine, theirs = _parts(self), _parts(other)
        if mine is None or theirs is None:
            return NotImplemented
        return mine[0] in ("", theirs[0]) and theirs[1:] == mine[1:]

    __ne__ = object.__ne__

    def _extended(self, suffix: str) -> "_Call":
        path = self._mock_path
        extended = _Call(("", (), {}))
        extended._mock_path = joined(
            (self[0] if len(self) == 3 else "") + "()" if path is None else path, suffix
        )
        extended._mock_before = self if path is None else self._mock_before
        return extended

    def __getattr__(self, name: str) -> "_Call":
        if name == "_fields":
            raise AttributeError(name)
        return self._extended(name)

    def __call__(self, /, *args: "Any", **kwargs: "Any") -> "_Call":
        callee = self._extended("")
        made = _Call((callee._mock_path, args, kwargs))
        made._mock_before = callee._mock_before
        return made

    @property
    def args(self) -> tuple:
        return self[-2]

    @property
    def kwargs(self) -> dict:
        return self[-1]

    def call_list(self) -> "_CallList":
        earlier = self._mock_before.call_list() if self._mock_before else []
        return _CallList([*earlier, self] if self._mock_path is None else earlier)

    def __repr__(self) -> str:
        if self._mock_path is not None:
            return (
                self._mock_path if self._mock_path[:1].isidentifier() else "call" + self._mock_path
            )
        return signature(joined("call", self[0] if len(self) == 3 else ""), *self[-2:])


class _CallList(list):
    __module__ = "unittest.mock"

    def __contains__(self, value: object) -> bool:
        if not isinstance(value, list):
            return super().__contains__(value)
        return any(self[at : at + len(value)] == value for at in range(len(self) - len(value) + 1))

    def __repr__(self) -> str:
        import pprint

        return pprint.pformat(list(self))


sentinel = _Sentinel()
DEFAULT = sentinel.DEFAULT
ANY = _ANY()
call = _Call(("", (), {}))
call._mock_path = ""
