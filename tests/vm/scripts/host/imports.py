import importlib
import sys

import pkg.deep.leaf as leaf
import space.member
from helper import *
from math import *
from os import *
from pkg import *
from pkg import sibling

print(leaf.__name__, leaf.__package__, leaf.SIBLING is sibling, space.member.VALUE, lazy.__name__)
print(
    public,
    "_private" in globals(),
    sys.modules["pkg"].__path__,
    sys.modules["helper"],
    sqrt(4),
    sep,
)
print(importlib.import_module(".leaf", "pkg.deep") is leaf, __import__("pkg.deep").__name__)
importlib.reload(sys.modules["helper"])

sys.modules["blocked"] = None
for statement in [
    "import pkg.nothing",
    "import helper.child",
    "import os.nothing",
    "from pkg import nothing",
    "from math import nothing",
    "from random import nothing",
    "from . import helper",
    "import blocked",
    "import failing",
    "import circle_a",
    "import pkg.too_high",
]:
    try:
        exec(statement, {"__name__": "__main__"})
    except Exception as error:
        print(type(error).__name__, error, getattr(error, "name", None))
print("failing" in sys.modules)
import failing
