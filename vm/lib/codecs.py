"""Encoding and decoding by name: the encodings of str and bytes, rot13, hex and base64."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
del TYPE_CHECKING

BOM_UTF8 = b"\xef\xbb\xbf"
BOM = BOM_LE = BOM_UTF16 = BOM_UTF16_LE = b"\xff\xfe"
BOM_BE = BOM_UTF16_BE = b"\xfe\xff"
BOM_UTF32 = BOM_UTF32_LE = b"\xff\xfe\0\0"
BOM_UTF32_BE = b"\0\0\xfe\xff"

# These would be asked only about an encoding that is not built in, and that is unsupported.
_search_functions: list = []


def register(search_function: Any, /) -> None:
    if not callable(search_function):
        raise TypeError("argument must be callable")
    _search_functions.append(search_function)


def unregister(search_function: Any, /) -> None:
    if search_function in _search_functions:
        _search_functions.remove(search_function)


def _rot13(text: str) -> str:
    letters = "abcdefghijklmnopqrstuvwxyz"
    rotated = letters[13:] + letters[:13]
    return text.translate(str.maketrans(letters + letters.upper(), rotated + rotated.upper()))


def _convert(obj: Any, encoding: str, errors: str, encodes: bool) -> Any:
    name = str(encoding).lower().replace("-", "_").removesuffix("_codec")
    is_bytes = isinstance(obj, (bytes, bytearray))
    if name in ("rot13", "rot_13") and isinstance(obj, str):
        return _rot13(obj)
    if name in ("hex", "base64") and errors == "strict" and (is_bytes or isinstance(obj, str)):
        import base64
        import binascii

        try:
            if name == "hex":
                return binascii.hexlify(obj) if encodes else binascii.unhexlify(obj)
            return (base64.encodebytes if encodes else base64.decodebytes)(obj)
        except (TypeError, ValueError):
            pass
    elif encodes and isinstance(obj, str):
        return str.encode(obj, encoding, errors)
    elif not encodes and is_bytes and obj:
        return str(obj, encoding, errors)
    elif not encodes and (is_bytes or isinstance(obj, str)):
        "".encode(encoding)  # Stops here if the encoding is unknown.
        if is_bytes or name.endswith("unicode_escape"):
            return str(obj if is_bytes else obj.encode(), encoding, errors)
    import _cloche

    return _cloche.unsupported(f"this use of the codec {encoding!r}")


def encode(obj: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    return _convert(obj, encoding, errors, True)


def decode(obj: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    return _convert(obj, encoding, errors, False)
