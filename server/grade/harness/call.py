"""Evaluates one call and writes down what came of it. It is never told what should have."""

from common import load, prepare, sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SCALARS = {type(None), bool, int, float, complex, str, bytes}


def literal(value: "Any", depth: int = 0) -> str:
    """Plain data as a literal, whatever a subclass says of itself; anything else as <its type>."""
    kind = type(value)
    if kind in SCALARS:
        return hex(value) if kind is int and value.bit_length() > 9999 else repr(value)
    if depth > 190:
        raise RecursionError
    if isinstance(value, dict):
        pairs = [f"{literal(k, depth + 1)}: {literal(v, depth + 1)}" for k, v in dict.items(value)]
        return "{" + ", ".join(pairs) + "}"
    base: Any
    for base in list, tuple, set, frozenset:
        if isinstance(value, base):
            text = ", ".join([literal(item, depth + 1) for item in base.__iter__(value)])
            if base is list:
                return f"[{text}]"
            if base is tuple:
                return f"({text}{',' * (base.__len__(value) == 1)})"
            return "{" + text + "}" if text else "set()"
    return unusual(value, kind, depth + 1)


def unusual(value: "Any", kind: type, depth: int) -> str:
    base: Any
    for base in int, float, complex, str, bytes, bytearray:
        if isinstance(value, base):
            return base.__repr__(value) if base is not bytearray else repr(bytes(value))
    if kind in (type({}.keys()), type({}.items())):
        return literal(set(value), depth)
    if kind.__module__ == "numpy" and getattr(value, "ndim", 1) == 0:
        return literal(value.item(), depth)
    if kind.__module__ in ("fractions", "decimal"):
        for number in float(value), int(value):
            if number == value:
                return literal(number)
    return f"<{kind.__name__} object>"


def run(filename: str, ignore_prompts: bool, record: str, mark: str, setup: str, call: str) -> None:
    with open(record, "w", encoding="utf-8", errors="backslashreplace") as out:
        try:
            before = setup and compile(setup, "<setup>", "exec")
            expression = compile(call, "<call>", "eval")
        except SyntaxError as error:
            out.write(f"broken\n{error}")
            return
        prepare(filename, ignore_prompts)
        stdout = sys.stdout
        names = load(filename, "main")
        names.setdefault("main", sys.modules.get("main"))
        if before:
            exec(before, names)
        if mark:
            stdout.write(mark)
        try:
            value = eval(expression, names)
        except BaseException as error:
            # A function that is missing has not raised anything.
            entered = error.__traceback__.tb_next.tb_next  # type: ignore[union-attr]
            if entered or not isinstance(error, (NameError, AttributeError)):
                kinds = " ".join([kind.__name__ for kind in type(error).__mro__])
                out.write(f"raised\n{kinds}\n{error}")
            raise
        try:
            text = literal(value)
        except (ArithmeticError, RecursionError, TypeError, ValueError):
            text = f"<{type(value).__name__} object that is not plain data>"
        out.write("returned\n" + text)
