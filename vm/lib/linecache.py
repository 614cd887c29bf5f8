"""Lines of the program's source files."""

import io

import _cloche


def getline(filename: str, lineno: int, module_globals: object = None) -> str:
    line = _cloche.source_line(filename, lineno)
    return "" if line is None else line + "\n"


def getlines(filename: str, module_globals: object = None) -> list[str]:
    if not getline(filename, 1):
        return []
    with io.open(filename, encoding="utf-8-sig") as file:
        return [line.removesuffix("\n") + "\n" for line in file]


def clearcache() -> None:
    """Nothing is cached: the files are in memory already."""


def checkcache(filename: str | None = None) -> None:
    """Nothing is cached, so nothing is stale."""
