"""Timing small pieces of code."""

import gc  # noqa: F401
import itertools
import sys  # noqa: F401
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

default_number, default_repeat, default_timer = 1000000, 5, time.perf_counter
dummy_src_name = "<timeit-src>"

# A statement without globals of its own can use what the module imports.
_SCOPE = globals()


def _indented(source: str, depth: int) -> str:
    return source.replace("\n", "\n" + "    " * depth)


class Timer:
    def __init__(
        self,
        stmt: Any = "pass",
        setup: Any = "pass",
        timer: Any = default_timer,
        globals: dict[str, Any] | None = None,
    ) -> None:
        self.timer = timer
        checked, texts, parameters = "", {}, "_it, _timer"
        for name, part in ("setup", setup), ("stmt", stmt):
            if isinstance(part, str):
                # Inside the function, a stray return or break would not be an error.
                compile(checked + part, dummy_src_name, "exec")
                checked, texts[name] = part + "\n", part
            elif callable(part):
                texts[name] = f"_{name}()"
                parameters += f", _{name}=_{name}"
            else:
                raise ValueError(f"{name} is neither a string nor callable")
        self.src = (
            f"\ndef inner({parameters}):\n    {_indented(texts['setup'], 1)}\n    _t0 = _timer()\n"
            f"    for _i in _it:\n        {_indented(texts['stmt'], 2)}\n        pass\n"
            "    _t1 = _timer()\n    return _t1 - _t0\n"
        )
        names = {"_setup": setup, "_stmt": stmt}
        scope = _SCOPE if globals is None else globals
        exec(compile(self.src, dummy_src_name, "exec"), scope, names)
        self.inner = names["inner"]

    def timeit(self, number: int = default_number) -> float:
        return self.inner(itertools.repeat(None, number), self.timer)

    def repeat(self, repeat: int = default_repeat, number: int = default_number) -> list[float]:
        return [self.timeit(number) for _ in range(repeat)]

    def autorange(self, callback: Any = None) -> tuple[int, float]:
        number = 1
        while True:
            seconds = self.timeit(number)
            if callback:
                callback(number, seconds)
            if seconds >= 0.2:
                return number, seconds
            number = number * 5 // 2 if str(number)[0] == "2" else number * 2


def timeit(
    stmt: Any = "pass",
    setup: Any = "pass",
    timer: Any = default_timer,
    number: int = default_number,
    globals: dict[str, Any] | None = None,
) -> float:
    return Timer(stmt, setup, timer, globals).timeit(number)


def repeat(
    stmt: Any = "pass",
    setup: Any = "pass",
    timer: Any = default_timer,
    repeat: int = default_repeat,
    number: int = default_number,
    globals: dict[str, Any] | None = None,
) -> list[float]:
    return Timer(stmt, setup, timer, globals).repeat(repeat, number)
