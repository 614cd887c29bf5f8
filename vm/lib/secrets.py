"""Random numbers that cannot be predicted."""

import os
from random import SystemRandom

import _cloche

DEFAULT_ENTROPY = 32

_source = SystemRandom()
randbits, choice = _source.getrandbits, _source.choice


def randbelow(exclusive_upper_bound: int) -> int:
    if exclusive_upper_bound <= 0:
        raise ValueError("Upper bound must be positive.")
    if type(exclusive_upper_bound) is not int:
        _cloche.unsupported("secrets.randbelow of anything but an int")
    return _source.randrange(exclusive_upper_bound)


def token_bytes(nbytes: int | None = None) -> bytes:
    return os.urandom(DEFAULT_ENTROPY if nbytes is None else nbytes)


def token_hex(nbytes: int | None = None) -> str:
    return token_bytes(nbytes).hex()


def token_urlsafe(nbytes: int | None = None) -> str:
    import base64

    return base64.urlsafe_b64encode(token_bytes(nbytes)).decode().rstrip("=")
