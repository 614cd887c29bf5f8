"""Reading JSON."""

import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
del TYPE_CHECKING

__all__ = ["JSONDecoder", "JSONDecodeError"]

scanstring = _json.scanstring
NaN, PosInf, NegInf = float("nan"), float("inf"), float("-inf")
_CONSTANTS = {"NaN": NaN, "Infinity": PosInf, "-Infinity": NegInf}


class JSONDecodeError(ValueError):
    def __init__(self, msg: str, doc: str, pos: int) -> None:
        self.msg = msg
        self.doc = doc
        self.pos = pos
        lines = doc[:pos].split("\n")
        self.lineno = len(lines)
        self.colno = pos - len(doc[:pos]) + len(lines[-1]) + 1
        super().__init__(f"{msg}: line {self.lineno} column {self.colno} (char {pos})")

    def __reduce__(self) -> tuple:
        return type(self), (self.msg, self.doc, self.pos)


def _after_space(text: str, at: int) -> int:
    while at < len(text) and text[at] in " \t\n\r":
        at += 1
    return at


class JSONDecoder:
    def __init__(
        self,
        *,
        object_hook: Any = None,
        parse_float: Any = None,
        parse_int: Any = None,
        parse_constant: Any = None,
        strict: bool = True,
        object_pairs_hook: Any = None,
    ) -> None:
        self.object_hook = object_hook
        self.parse_float = parse_float or float
        self.parse_int = parse_int or int
        self.parse_constant = parse_constant or _CONSTANTS.__getitem__
        self.strict = strict
        self.object_pairs_hook = object_pairs_hook
        self.memo: dict = {}
        parsers = self.parse_float, self.parse_int, self.parse_constant
        settings = strict, object_hook, object_pairs_hook, *parsers
        scan = _json.scan  # type: ignore[attr-defined]
        self.scan_once = lambda string, idx: scan(*settings, string, idx)

    def decode(self, s: str) -> Any:
        value, end = self.raw_decode(s, idx=_after_space(s, 0))
        end = _after_space(s, end)
        if end < len(s):
            raise JSONDecodeError("Extra data", s, end)
        return value

    def raw_decode(self, s: str, idx: int = 0) -> tuple:
        try:
            return self.scan_once(s, idx)
        except StopIteration as gap:
            raise JSONDecodeError("Expecting value", s, gap.value) from None
