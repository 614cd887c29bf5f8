"""Python's operators, as functions."""

import _operator

__all__ = sorted([name for name in vars(_operator) if name[0] != "_"])

_WITHOUT_SPECIAL_NAME = {
    "attrgetter", "countOf", "indexOf", "is_", "is_not", "itemgetter", "length_hint",
    "methodcaller", "truth",
}  # fmt: skip

for _name in __all__:
    globals()[_name] = getattr(_operator, _name)
    if _name not in _WITHOUT_SPECIAL_NAME:
        globals()[f"__{_name.rstrip('_')}__"] = globals()[_name]
del _operator, _name, _WITHOUT_SPECIAL_NAME
