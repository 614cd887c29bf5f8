"""Importing by name."""

import sys

import _cloche

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__import__ = _cloche.default_import()


def invalidate_caches() -> None:
    """Imports cache nothing about files."""


def reload(module: "Any") -> "Any":
    if not isinstance(module, type(sys)):
        raise TypeError("reload() argument must be a module")
    name = module.__name__
    path = vars(module).get("__file__") or "/"
    if sys.modules.get(name) is not module or name == "__main__" or path.startswith("/"):
        _cloche.unsupported("reloading anything but one of the program's own modules")
    with open(path, "rb") as file:
        source = file.read()
    exec(compile(source, path, "exec"), vars(module))
    return sys.modules[name]


def import_module(name: str, package: str | None = None) -> "Any":
    relative = name.lstrip(".")
    level = len(name) - len(relative)
    if level and not package:
        raise TypeError(
            f"the 'package' argument is required to perform a relative import for {name!r}"
        )
    return __import__(relative, {"__package__": package}, None, ["__name__"], level)
