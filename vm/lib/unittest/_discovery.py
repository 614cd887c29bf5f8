"""Finding the modules of tests in a folder."""

import os
import sys
from fnmatch import fnmatch

import _cloche

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__unittest = True


def _is_package(path: str) -> bool:
    return os.path.isfile(os.path.join(path, "__init__.py"))


def _import(path: str, top: str) -> Any:
    name = os.path.relpath(path, top).removesuffix(".py").replace("/", ".")
    try:
        module = _cloche.default_import()(name, None, None, ["_"])
    except BaseException:
        _cloche.unsupported("a module of tests that cannot be imported")
    file = os.path.abspath(getattr(module, "__file__", ""))
    if file not in (path, os.path.join(path, "__init__.py")):
        _cloche.unsupported("a module of tests that another one hides")
    return module


def _suites(loader: Any, path: str, top: str, pattern: str) -> list[Any]:
    name = os.path.basename(path)
    is_test = name.endswith(".py") and name[:-3].isidentifier() and fnmatch(name, pattern)
    suites = []
    if path != top:
        if not (is_test if os.path.isfile(path) else _is_package(path)):
            return []
        module = _import(path, top)
        if name == "__init__.py" or (_is_package(path) and hasattr(module, "load_tests")):
            _cloche.unsupported("discovering the tests of this package")
        suites.append(loader.loadTestsFromModule(module, pattern=pattern))
    for child in sorted(os.listdir(path)) if os.path.isdir(path) else ():
        suites += _suites(loader, os.path.join(path, child), top, pattern)
    return suites


def discover(loader: Any, start: str, pattern: str, top: str | None) -> Any:
    start, top = os.path.abspath(start), os.path.abspath(start if top is None else top)
    if not os.path.isdir(start) or not (start + "/").startswith(top + "/"):
        _cloche.unsupported("discovering tests from anything but a folder")
    if top not in [os.path.abspath(folder) for folder in sys.path]:
        sys.path.insert(0, os.path.relpath(top))
    if start != top and not _is_package(start):
        raise ImportError(f"Start directory is not importable: {start!r}")
    loader._top_level_dir = top
    return loader.suiteClass(_suites(loader, start, top, pattern))
