"""literal_eval, for the usual ways of writing a literal. There are no syntax trees."""

import re
import warnings

import _cloche

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_QUOTED = "|".join(rf"{q}(?:\\.|[^\\])*?{q}" for q in ('"""', "'''", '"', "'"))
_NUMBER = r"0[xX]\w+|(?:\d[\d_]*\.?|\.\d)[\d_]*(?:[eE][-+]\d)?\w*"
_TOKEN = rf"(?s)#[^\n\r]*|\\\n|([rRbBuU]{{0,2}}(?:{_QUOTED})|{_NUMBER}|\w+|\.{{3}}|\S)"
_WORDS = {"None": None, "True": True, "False": False, "...": ...}


def _refuse() -> Any:
    return _cloche.unsupported("ast.literal_eval of this expression")


def _is_quoted(token: str) -> bool:
    return token[-1:] in ("'", '"')


def _is_number(token: str) -> bool:
    return token.lstrip(".")[:1].isdigit()


def _number(token: str) -> Any:
    return int(token) if token.isdigit() and len(token) < 99 else eval(token, {})


class _Reader:
    """Reads tokens that are known to make an expression."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens = ["", *reversed(tokens)]

    def take(self, token: str) -> bool:
        return self.tokens[-1] == token and self.tokens.pop() == token

    def items(self, closer: str, read: Any, found: list[Any]) -> list[Any]:
        """Continues after the items in `found`."""
        while not self.take(closer):
            if found and not self.take(","):
                _refuse()
            if self.tokens[-1] != closer:
                found.append(read())
        return found

    def group(self, closer: str) -> Any:
        if self.take(closer):
            return ()
        first = self.value()
        return first if self.take(closer) else tuple(self.items(closer, self.value, [first]))

    def pair(self) -> tuple[Any, Any]:
        key = self.value()
        return (key, self.value()) if self.take(":") else _refuse()

    def braces(self) -> Any:
        if self.take("}"):
            return {}
        first = self.value()
        if self.take(":"):
            return dict(self.items("}", self.pair, [(first, self.value())]))
        return set(self.items("}", self.value, [first]))

    def number(self, token: str) -> Any:
        sign, token = (token, self.tokens.pop()) if token in "+-" else ("", token)
        number = _number(token) if _is_number(token) else _refuse()
        number = -number if sign == "-" else number
        if self.tokens[-1] in ("+", "-") and not isinstance(number, complex):
            sign, token = self.tokens.pop(), self.tokens.pop()
            part = _number(token) if _is_number(token) and token[-1] in "jJ" else _refuse()
            return number + part if sign == "+" else number - part
        return number

    def value(self) -> Any:
        token = self.tokens.pop()
        if token == "[":
            return self.items("]", self.value, [])
        if token == "(":
            return self.group(")")
        if token == "{":
            return self.braces()
        if _is_quoted(token):
            while _is_quoted(self.tokens[-1]):
                token += " " + self.tokens.pop()
            return eval(token, {})
        if token == "set" and self.take("(") and self.take(")"):
            return set()
        return _WORDS[token] if token in _WORDS else self.number(token)


def literal_eval(node_or_string: Any) -> Any:
    if not isinstance(node_or_string, str):
        raise ValueError(f"malformed node or string: {node_or_string!r}")
    source = node_or_string.lstrip(" \t")
    tokens = [token for token in re.findall(_TOKEN, source) if token]
    # The parser accepts these where the compiler does not, or does with a warning.
    if not {"yield", "await", "async", "lambda", "is", "for", "*", "**", "="}.isdisjoint(tokens):
        _refuse()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        compile(source, "<unknown>", "eval")
    if caught:
        _refuse()
    if len(tokens) == 1 and tokens[0].isidentifier() and tokens[0] not in _WORDS:
        line = source[: source.index(tokens[0])].count("\n") + 1 if "#" not in source else _refuse()
        raise ValueError(
            f"malformed node or string on line {line}: <ast.Name object at {id(tokens):#x}>"
        )
    return _Reader(tokens).group("")
