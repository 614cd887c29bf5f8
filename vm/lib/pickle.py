"""Objects as bytes, and back."""

from _pickle_format import (
    DEFAULT_PROTOCOL,
    HIGHEST_PROTOCOL,
    PickleError,
    PicklingError,
    UnpicklingError,
)
from _pickle_reader import Unpickler, load, loads
from _pickle_writer import Pickler, dump, dumps

__all__ = [
    "PickleError", "PicklingError", "UnpicklingError", "Pickler", "Unpickler", "dump", "dumps",
    "load", "loads", "DEFAULT_PROTOCOL", "HIGHEST_PROTOCOL",
]  # fmt: skip

# CPython has a second implementation under these names.
_Pickler, _Unpickler = Pickler, Unpickler
_dump, _dumps, _load, _loads = dump, dumps, load, loads
