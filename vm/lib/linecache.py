"""Lines of the program's source files."""

import _cloche


def getline(filename: str, lineno: int, module_globals: object = None) -> str:
    line = _cloche.source_line(filename, lineno)
    return "" if line is None else line + "\n"


def getlines(filename: str, module_globals: object = None) -> list[str]:
    lines: list[str] = []
    while line := getline(filename, len(lines) + 1):
        lines.append(line)
    return lines


def clearcache() -> None:
    """Nothing is cached: the files are in memory already."""


def checkcache(filename: str | None = None) -> None:
    """Nothing is cached, so nothing is stale."""
