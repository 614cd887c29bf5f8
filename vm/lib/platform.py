"""What the program runs on, as far as that is the same for both engines."""

import sys

import _cloche
import _os


def system() -> str:
    return "Linux"


def machine() -> str:
    return _os.MACHINE or _cloche.unsupported("platform.machine on this processor")


def python_implementation() -> str:
    return "CPython"


def python_version_tuple() -> tuple[str, ...]:
    return tuple(map(str, sys.version_info[:3]))


def python_version() -> str:
    return ".".join(python_version_tuple())
