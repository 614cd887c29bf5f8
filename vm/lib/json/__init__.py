"""JSON. The work is done in C, by _json."""

from .decoder import JSONDecodeError, JSONDecoder
from .encoder import JSONEncoder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
del TYPE_CHECKING

__all__ = ["dump", "dumps", "load", "loads", "JSONDecoder", "JSONDecodeError", "JSONEncoder"]
__version__ = "2.0.9"

_plain_decoder = JSONDecoder()


def dump(
    obj: object, fp: Any, *, skipkeys: bool = False, ensure_ascii: bool = True,
    check_circular: bool = True, allow_nan: bool = True, cls: Any = None, indent: Any = None,
    separators: Any = None, default: Any = None, sort_keys: bool = False, **kw: object,
) -> None:  # fmt: skip
    encoder = (JSONEncoder if cls is None else cls)(
        skipkeys=skipkeys, ensure_ascii=ensure_ascii, check_circular=check_circular,
        allow_nan=allow_nan, indent=indent, separators=separators, default=default,
        sort_keys=sort_keys, **kw,
    )  # fmt: skip
    for piece in encoder.iterencode(obj):
        fp.write(piece)


def dumps(
    obj: object, *, skipkeys: bool = False, ensure_ascii: bool = True,
    check_circular: bool = True, allow_nan: bool = True, cls: Any = None, indent: Any = None,
    separators: Any = None, default: Any = None, sort_keys: bool = False, **kw: object,
) -> str:  # fmt: skip
    return (JSONEncoder if cls is None else cls)(
        skipkeys=skipkeys, ensure_ascii=ensure_ascii, check_circular=check_circular,
        allow_nan=allow_nan, indent=indent, separators=separators, default=default,
        sort_keys=sort_keys, **kw,
    ).encode(obj)  # fmt: skip


def detect_encoding(b: bytes | bytearray) -> str:
    """By a byte order mark, or else by where the zeros of the first ASCII characters are."""
    if b.startswith((b"\0\0\xfe\xff", b"\xff\xfe\0\0")):
        return "utf-32"
    if b.startswith((b"\xfe\xff", b"\xff\xfe")):
        return "utf-16"
    if b.startswith(b"\xef\xbb\xbf"):
        return "utf-8-sig"
    if (len(b) != 2 and len(b) < 4) or (b[0] and b[1]):
        return "utf-8"
    wide = len(b) > 2 and (b[1:4] == b"\0\0\0" or b[:2] == b"\0\0")
    return f"utf-{32 if wide else 16}-{'le' if b[0] else 'be'}"


def load(
    fp: Any, *, cls: Any = None, object_hook: Any = None, parse_float: Any = None,
    parse_int: Any = None, parse_constant: Any = None, object_pairs_hook: Any = None,
    **kw: Any,
) -> Any:  # fmt: skip
    return loads(
        fp.read(), cls=cls, object_hook=object_hook, parse_float=parse_float, parse_int=parse_int,
        parse_constant=parse_constant, object_pairs_hook=object_pairs_hook, **kw,
    )  # fmt: skip


def loads(
    s: Any, *, cls: Any = None, object_hook: Any = None, parse_float: Any = None,
    parse_int: Any = None, parse_constant: Any = None, object_pairs_hook: Any = None,
    **kw: Any,
) -> Any:  # fmt: skip
    if isinstance(s, (bytes, bytearray)):
        s = s.decode(detect_encoding(s), "surrogatepass")
    elif not isinstance(s, str):
        raise TypeError(f"the JSON object must be str, bytes or bytearray, not {type(s).__name__}")
    elif s.startswith("\ufeff"):
        raise JSONDecodeError("Unexpected UTF-8 BOM (decode using utf-8-sig)", s, 0)
    for name, hook in (
        ("object_hook", object_hook),
        ("object_pairs_hook", object_pairs_hook),
        ("parse_float", parse_float),
        ("parse_int", parse_int),
        ("parse_constant", parse_constant),
    ):
        if hook is not None:
            kw[name] = hook
    if cls is None and not kw:
        return _plain_decoder.decode(s)
    return (JSONDecoder if cls is None else cls)(**kw).decode(s)
