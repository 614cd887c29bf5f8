"""Bytes as text, in bases 64, 32, 16 and 85."""

import binascii

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
del TYPE_CHECKING

__all__ = [
    "encode", "decode", "encodebytes", "decodebytes", "b64encode", "b64decode", "b32encode",
    "b32decode", "b32hexencode", "b32hexdecode", "b16encode", "b16decode", "b85encode",
    "b85decode", "standard_b64encode", "standard_b64decode", "urlsafe_b64encode",
    "urlsafe_b64decode",
]  # fmt: skip

MAXLINESIZE = 76
MAXBINSIZE = 57

_LETTERS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_BASE32 = _LETTERS + b"234567"
_BASE32_HEX = b"0123456789" + _LETTERS[:22]
_BASE85 = b"0123456789" + _LETTERS + _LETTERS.lower() + b"!#$%&()*+-;<=>?@^_`{|}~"


def _raw(data: Any) -> bytes:
    return memoryview(data).tobytes()


def _encoded(text: Any) -> bytes:
    if isinstance(text, str):
        if not text.isascii():
            raise ValueError("string argument should contain only ASCII characters")
        return text.encode()
    try:
        return _raw(text)
    except TypeError:
        kind = type(text).__name__
        raise TypeError(
            f"argument should be a bytes-like object or ASCII string, not {kind!r}"
        ) from None


def _swap(data: bytes, old: bytes, new: bytes) -> bytes:
    assert len(old) == len(new), repr(new if old == b"+/" else old)
    return data.translate(bytes.maketrans(old, new))


def b64encode(s: Any, altchars: Any = None) -> bytes:
    text = binascii.b2a_base64(s, newline=False)
    return text if altchars is None else _swap(text, b"+/", altchars)


def b64decode(s: Any, altchars: Any = None, validate: bool = False) -> bytes:
    text = _encoded(s)
    if altchars is not None:
        text = _swap(text, _encoded(altchars), b"+/")
    return binascii.a2b_base64(text, strict_mode=validate)


def standard_b64encode(s: Any) -> bytes:
    return b64encode(s)


def standard_b64decode(s: Any) -> bytes:
    return b64decode(s)


def urlsafe_b64encode(s: Any) -> bytes:
    return b64encode(s, b"-_")


def urlsafe_b64decode(s: Any) -> bytes:
    return b64decode(s, b"-_")


def _digits(data: bytes, alphabet: bytes, size: int, count: int) -> bytes:
    """Each `size` bytes, the last filled out with zeros, as `count` digits."""
    base = len(alphabet)
    weights = [base**place for place in reversed(range(count))]
    starts = range(0, len(data), size)
    numbers = (int.from_bytes(data[at : at + size].ljust(size, b"\0"), "big") for at in starts)
    return bytes(alphabet[number // weight % base] for number in numbers for weight in weights)


def _encode32(s: Any, alphabet: bytes) -> bytes:
    data = _raw(s)
    text = _digits(data, alphabet, 5, 8)
    return text[: (len(data) * 8 + 4) // 5].ljust(len(text), b"=")


def _decode32(s: Any, alphabet: bytes, casefold: bool, map01: Any = None) -> bytes:
    padded = _encoded(s)
    if len(padded) % 8:
        raise binascii.Error("Incorrect padding")
    if map01 is not None:
        one = _encoded(map01)
        assert len(one) == 1, repr(one)
        padded = _swap(padded, b"01", b"O" + one)
    text = (padded.upper() if casefold else padded).rstrip(b"=")
    if text.translate(None, alphabet):
        raise binascii.Error("Non-base32 digit found")
    if len(padded) - len(text) not in (0, 1, 3, 4, 6):
        raise binascii.Error("Incorrect padding")
    size, spare = divmod(5 * len(text), 8)
    return (int(b"0" + _swap(text, alphabet, _BASE32_HEX), 32) >> spare).to_bytes(size, "big")


def b32encode(s: Any) -> bytes:
    return _encode32(s, _BASE32)


def b32decode(s: Any, casefold: bool = False, map01: Any = None) -> bytes:
    return _decode32(s, _BASE32, casefold, map01)


def b32hexencode(s: Any) -> bytes:
    return _encode32(s, _BASE32_HEX)


def b32hexdecode(s: Any, casefold: bool = False) -> bytes:
    return _decode32(s, _BASE32_HEX, casefold)


def b16encode(s: Any) -> bytes:
    return binascii.hexlify(s).upper()


def b16decode(s: Any, casefold: bool = False) -> bytes:
    text = _encoded(s).upper() if casefold else _encoded(s)
    if text.translate(None, _BASE32_HEX[:16]):
        raise binascii.Error("Non-base16 digit found")
    return binascii.unhexlify(text)


def b85encode(b: Any, pad: bool = False) -> bytes:
    data = _raw(b)
    text = _digits(data, _BASE85, 4, 5)
    return text if pad else text[: len(text) - -len(data) % 4]


def b85decode(b: Any) -> bytes:
    text = _encoded(b)
    data = bytearray()
    for start in range(0, len(text), 5):
        number = 0
        for at, digit in enumerate(text[start : start + 5].ljust(5, _BASE85[-1:]), start):
            if digit not in _BASE85:
                raise ValueError(f"bad base85 character at position {at}")
            number = number * 85 + _BASE85.index(digit)
        if number >> 32:
            raise ValueError(f"base85 overflow in hunk starting at byte {start}")
        data += number.to_bytes(4, "big")
    return bytes(data[: len(data) - -len(text) % 5])


def _plain_bytes(data: Any) -> bytes:
    try:
        return _raw(data)
    except TypeError as cause:
        raise TypeError(f"expected bytes-like object, not {type(data).__name__}") from cause


def encodebytes(s: Any) -> bytes:
    data = _plain_bytes(s)
    starts = range(0, len(data), MAXBINSIZE)
    return b"".join(binascii.b2a_base64(data[at : at + MAXBINSIZE]) for at in starts)


def decodebytes(s: Any) -> bytes:
    return binascii.a2b_base64(_plain_bytes(s))


def encode(input: Any, output: Any) -> None:
    for line in encodebytes(input.read()).splitlines(keepends=True):
        output.write(line)


def decode(input: Any, output: Any) -> None:
    while line := input.readline():
        output.write(binascii.a2b_base64(line))
