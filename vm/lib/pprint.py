"""Printing nested data in lines of limited width."""

import sys
from collections import OrderedDict, defaultdict, deque

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["pprint", "pformat", "isreadable", "isrecursive", "saferepr", "PrettyPrinter", "pp"]

_SCALARS = {str, bytes, bytearray, float, complex, bool, type(None)}


class _Ordered:
    """Sorts anything: what has no order goes by the name of its type, and then by identity."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value

    def __lt__(self, other: Any) -> Any:
        mine, theirs = self.value, other.value
        try:
            return mine < theirs
        except TypeError:
            if type(mine) is type(theirs):
                import _cloche

                _cloche.unsupported("pprint's order of objects by address")
            return str(type(mine)) < str(type(theirs))


def _sorted_items(mapping: Any) -> Any:
    return sorted(mapping.items(), key=lambda pair: _Ordered(pair[0]))


def _recursion(value: Any) -> str:
    return f"<Recursion on {type(value).__name__} with id={id(value)}>"


def _wrap(pieces: Any, width: int, last_width: int) -> Any:
    """The reprs of runs of pieces, each run as long as fits."""
    runs: Any = []
    for at, piece in enumerate(pieces, 1):
        if runs and len(repr(runs[-1] + piece)) <= (last_width if at == len(pieces) else width):
            runs[-1] += piece
        else:
            runs.append(piece)
    return [repr(run) for run in runs]


def _words(line: str) -> Any:
    """Each with the space that follows it."""
    starts = [at for at in range(1, len(line)) if line[at - 1].isspace() and not line[at].isspace()]
    return [line[start:end] for start, end in zip([0, *starts], [*starts, None], strict=True)]


def _lines(parts: Any, column: int, separator: str = ",") -> str:
    return (separator + "\n" + " " * column).join(parts)


class _Layout:
    """The text of one value. In its methods, `column` is where a value starts, and `reserve` is how
    many characters will follow it on its last line."""

    def __init__(self, printer: Any) -> None:
        self.printer = printer
        self.width = printer._width
        self.step = printer._indent_per_level
        self.enclosing: Any = {}
        self.level = 0

    def flat(self, value: Any) -> Any:
        printer = self.printer
        return printer.format(value, self.enclosing.copy(), printer._depth, self.level)[0]

    def show(self, value: Any, column: int, reserve: int) -> Any:
        if id(value) in self.enclosing:
            return _recursion(value)
        text = self.flat(value)
        spread = _spreader(value) if len(text) > self.width - column - reserve else None
        if spread is not None:
            self.enclosing[id(value)] = 1
            self.level += 1
            text = spread(self, value, column, reserve)
            self.level -= 1
            del self.enclosing[id(value)]
        return text

    def items(self, items: Any, column: int, reserve: int) -> str:
        """What stands between brackets, the first of which is at `column`."""
        items = list(items)
        column += self.step
        rows: Any = []
        has_room = False
        for at, item in enumerate(items, 1):
            is_last = at == len(items)
            if self.printer._compact:
                text = self.flat(item)
                room = self.width - column - (reserve if is_last else 0) - 1
                if has_room and len(rows[-1]) + 2 + len(text) <= room:
                    rows[-1] += ", " + text
                    continue
                has_room = len(text) <= room
                if has_room:
                    rows.append(text)
                    continue
            rows.append(self.show(item, column, reserve if is_last else 1))
        return " " * (self.step - 1) + _lines(rows, column)

    def labelled(self, pairs: Any, column: int, reserve: int) -> str:
        rows = []
        for at, (label, value) in enumerate(pairs, 1):
            shown = self.show(value, column + len(label), reserve if at == len(pairs) else 1)
            rows.append(label + shown)
        return _lines(rows, column)

    def braced(self, items: Any, column: int, reserve: int) -> str:
        pairs = [(self.flat(key) + ": ", value) for key, value in items]
        inside = self.labelled(pairs, column + self.step, reserve + 1)
        return "{" + " " * (self.step - 1) + inside + "}"

    def called(self, name: str, fields: Any, column: int, reserve: int) -> str:
        pairs = [
            (f"{field}=", _Elided() if id(value) in self.enclosing else value)
            for field, value in fields
        ]
        return f"{name}({self.labelled(pairs, column + len(name) + 1, reserve)})"

    def of_dict(self, value: Any, column: int, reserve: int) -> str:
        items = _sorted_items(value) if self.printer._sort_dicts else value.items()
        return self.braced(items, column, reserve)

    def of_list(self, value: Any, column: int, reserve: int) -> str:
        return f"[{self.items(value, column, reserve + 1)}]"

    def of_tuple(self, value: Any, column: int, reserve: int) -> str:
        end = ",)" if len(value) == 1 else ")"
        return "(" + self.items(value, column, reserve + len(end)) + end

    def of_set(self, value: Any, column: int, reserve: int) -> str:
        if not value:
            return repr(value)
        start, end = ("{", "}") if type(value) is set else (type(value).__name__ + "({", "})")
        members = sorted(value, key=_Ordered)
        return start + self.items(members, column + len(start) - 1, reserve + len(end)) + end

    def of_str(self, value: Any, column: int, reserve: int) -> str:
        is_outermost = self.level == 1
        column += is_outermost
        room = self.width - column
        lines = value.splitlines(True)
        rows = []
        for at, line in enumerate(lines, 1):
            last_room = room - (reserve + is_outermost if at == len(lines) else 0)
            rows += _wrap([line] if len(repr(line)) <= last_room else _words(line), room, last_room)
        if len(rows) <= 1:
            return repr(value)
        return f"({_lines(rows, column, '')})" if is_outermost else _lines(rows, column, "")

    def byte_rows(self, value: Any, column: int, reserve: int) -> str:
        if len(value) <= 4:
            return repr(value)
        room = self.width - column
        pieces = [value[at : at + 4] for at in range(0, len(value), 4)]
        return _lines(_wrap(pieces, room, room - reserve if len(value) % 4 else room), column, "")

    def of_bytes(self, value: Any, column: int, reserve: int) -> str:
        if self.level == 1 and len(value) > 4:
            return f"({self.byte_rows(value, column + 1, reserve + 1)})"
        return self.byte_rows(value, column, reserve)

    def of_bytearray(self, value: Any, column: int, reserve: int) -> str:
        return f"bytearray({self.byte_rows(bytes(value), column + len('bytearray('), reserve + 1)})"

    def around(self, name: str, inner: Any, column: int, reserve: int) -> str:
        return f"{name}({self.show(inner, column + len(name) + 1, reserve + 1)})"

    def of_proxy(self, value: Any, column: int, reserve: int) -> str:
        return self.around("mappingproxy", value.copy(), column, reserve)

    def of_ordered_dict(self, value: Any, column: int, reserve: int) -> str:
        if not value:
            return repr(value)
        return self.around(type(value).__name__, list(value.items()), column, reserve)

    def of_defaultdict(self, value: Any, column: int, reserve: int) -> str:
        if not value:
            return repr(value)
        name = type(value).__name__
        column += len(name) + 1
        parts = [self.flat(value.default_factory), self.of_dict(value, column, reserve + 1)]
        return f"{name}({_lines(parts, column)})"

    def of_counter(self, value: Any, column: int, reserve: int) -> str:
        if not value:
            return repr(value)
        name = type(value).__name__
        return f"{name}({self.braced(value.most_common(), column + len(name) + 1, reserve + 1)})"

    def of_chain_map(self, value: Any, column: int, reserve: int) -> str:
        name = type(value).__name__
        layers = [("", layer) for layer in value.maps]
        return f"{name}({self.labelled(layers, column + len(name) + 1, reserve + 1)})"

    def of_deque(self, value: Any, column: int, reserve: int) -> str:
        if not value:
            return repr(value)
        name = type(value).__name__
        column += len(name) + 1
        if value.maxlen is None:
            return f"{name}({self.of_list(value, column, reserve + 1)})"
        parts = [self.of_list(value, column, 1), f"maxlen={self.flat(value.maxlen)}"]
        return f"{name}({_lines(parts, column)})"

    def of_wrapper(self, value: Any, column: int, reserve: int) -> Any:
        self.level -= 1
        text = self.show(value.data, column, reserve)
        self.level += 1
        return text

    def of_namespace(self, value: Any, column: int, reserve: int) -> str:
        name = "namespace" if type(value) is _Namespace else type(value).__name__
        return self.called(name, vars(value).items(), column, reserve)

    def of_dataclass(self, value: Any, column: int, reserve: int) -> str:
        from dataclasses import fields

        shown = [(field.name, getattr(value, field.name)) for field in fields(value) if field.repr]
        return self.called(type(value).__name__, shown, column, reserve)


class _Elided:
    def __repr__(self) -> str:
        return "..."


_Namespace: Any = type(sys.implementation)

# A class is spread over lines only while it keeps the __repr__ that is being imitated.
_SPREADERS: Any = {
    kind.__repr__: spread
    for kind, spread in (
        (dict, _Layout.of_dict),
        (list, _Layout.of_list),
        (tuple, _Layout.of_tuple),
        (set, _Layout.of_set),
        (frozenset, _Layout.of_set),
        (str, _Layout.of_str),
        (bytes, _Layout.of_bytes),
        (bytearray, _Layout.of_bytearray),
        (type(type.__dict__), _Layout.of_proxy),
        (_Namespace, _Layout.of_namespace),
        (OrderedDict, _Layout.of_ordered_dict),
        (defaultdict, _Layout.of_defaultdict),
        (deque, _Layout.of_deque),
    )
}
# By name, so that these need not be loaded.
_COLLECTIONS_SPREADERS = {
    "Counter.__repr__": _Layout.of_counter,
    "ChainMap.__repr__": _Layout.of_chain_map,
    "UserDict.__repr__": _Layout.of_wrapper,
    "UserList.__repr__": _Layout.of_wrapper,
    "UserString.__repr__": _Layout.of_wrapper,
}


def _spreader(value: Any) -> Any:
    method: Any = type(value).__repr__
    if getattr(method, "__module__", None) == "collections":
        return _COLLECTIONS_SPREADERS.get(method.__qualname__)
    if hasattr(type(value), "__dataclass_fields__") and value.__dataclass_params__.repr:
        code = getattr(method, "__code__", None)
        if code and code.co_filename.endswith("/_dataclass_methods.py"):
            return _Layout.of_dataclass
    return _SPREADERS.get(method)


class PrettyPrinter:
    def __init__(
        self,
        indent: Any = 1,
        width: Any = 80,
        depth: Any = None,
        stream: Any = None,
        *,
        compact: Any = False,
        sort_dicts: Any = True,
        underscore_numbers: Any = False,
    ) -> None:
        self._indent_per_level, self._width, self._depth = int(indent), int(width), depth
        if self._indent_per_level < 0:
            raise ValueError("indent must be >= 0")
        if depth is not None and depth <= 0:
            raise ValueError("depth must be > 0")
        if not self._width:
            raise ValueError("width must be != 0")
        self._stream = sys.stdout if stream is None else stream
        self._compact = bool(compact)
        self._sort_dicts = sort_dicts
        self._underscore_numbers = underscore_numbers

    def pprint(self, object: Any) -> None:
        if self._stream is not None:
            self._stream.write(_Layout(self).show(object, 0, 0))
            self._stream.write("\n")

    def pformat(self, object: Any) -> Any:
        return _Layout(self).show(object, 0, 0)

    def isrecursive(self, object: Any) -> Any:
        return self.format(object, {}, 0, 0)[2]

    def isreadable(self, object: Any) -> Any:
        _, is_readable, is_recursive = self.format(object, {}, 0, 0)
        return is_readable and not is_recursive

    def format(self, object: Any, context: Any, maxlevels: Any, level: int) -> Any:
        """The text on one line, whether eval could read it, and whether the object holds itself."""
        kind = type(object)
        method = kind.__repr__
        if kind in _SCALARS:
            return repr(object), True, False
        if method is int.__repr__:
            return f"{object:_d}" if self._underscore_numbers else repr(object), True, False
        if method not in _BRACKETS:
            text = repr(object)
            return text, text and text[0] != "<", False

        start, end = _BRACKETS[method]
        if not object:
            return start + end, True, False
        if start == "(" and len(object) == 1:
            end = ",)"
        if maxlevels and level >= maxlevels:
            return f"{start}...{end}", False, id(object) in context
        if id(object) in context:
            return _recursion(object), False, True

        members = object
        if start == "{":
            pairs = _sorted_items(object) if self._sort_dicts else object.items()
            members = [half for pair in pairs for half in pair]
        context[id(object)] = 1
        results = []
        for member in members:
            results.append(self.format(member, context, maxlevels, level + 1))
        del context[id(object)]
        texts, readable, recursive = zip(*results, strict=True)
        if start == "{":
            texts = tuple(map("{}: {}".format, texts[::2], texts[1::2]))
        return start + ", ".join(texts) + end, all(readable), any(recursive)


_BRACKETS: Any = {dict.__repr__: ("{", "}"), list.__repr__: ("[", "]"), tuple.__repr__: ("(", ")")}


def pprint(
    object: Any,
    stream: Any = None,
    indent: Any = 1,
    width: Any = 80,
    depth: Any = None,
    *,
    compact: Any = False,
    sort_dicts: Any = True,
    underscore_numbers: Any = False,
) -> None:
    PrettyPrinter(
        indent,
        width,
        depth,
        stream,
        compact=compact,
        sort_dicts=sort_dicts,
        underscore_numbers=underscore_numbers,
    ).pprint(object)


def pformat(
    object: Any,
    indent: Any = 1,
    width: Any = 80,
    depth: Any = None,
    *,
    compact: Any = False,
    sort_dicts: Any = True,
    underscore_numbers: Any = False,
) -> Any:
    return PrettyPrinter(
        indent,
        width,
        depth,
        compact=compact,
        sort_dicts=sort_dicts,
        underscore_numbers=underscore_numbers,
    ).pformat(object)


def pp(object: Any, *args: Any, sort_dicts: Any = False, **kwargs: Any) -> None:
    pprint(object, *args, sort_dicts=sort_dicts, **kwargs)


def saferepr(object: Any) -> Any:
    return PrettyPrinter().format(object, {}, None, 0)[0]


def isreadable(object: Any) -> Any:
    return PrettyPrinter().format(object, {}, None, 0)[1]


def isrecursive(object: Any) -> Any:
    return PrettyPrinter().isrecursive(object)
