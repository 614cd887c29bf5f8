import importlib
import sys


def import_module(name, deprecated=False, *, required_on=()):
    return importlib.import_module(name)


def import_fresh_module(name, fresh=(), blocked=(), **options):
    """The VM has one version of each module, which stands for CPython's C and Python ones alike."""
    module = importlib.import_module(name.removeprefix("_"))
    return module if isinstance(module, type(sys)) else None


def unload(name):
    sys.modules.pop(name, None)
