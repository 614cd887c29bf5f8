"""How unittest shows classes and values."""

_MAX_LENGTH = 80
_PLACEHOLDER = 12
_KEPT = 5
_KEPT_DIFFERENCE = _MAX_LENGTH - 2 * _PLACEHOLDER - 3 * _KEPT


def strclass(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


def safe_repr(obj: object, short: bool = False) -> str:
    try:
        text = repr(obj)
    except Exception:
        text = object.__repr__(obj)
    return text[:_MAX_LENGTH] + " [truncated]..." if short and len(text) >= _MAX_LENGTH else text


def _elided(text: str, head: int, tail: int) -> str:
    cut = len(text) - head - tail
    return f"{text[:head]}[{cut} chars]{text[len(text) - tail:]}" if cut > _PLACEHOLDER else text


def _unequal(first: object, second: object) -> str:
    """Two reprs, shortened around the place where they part."""
    one, other = safe_repr(first), safe_repr(second)
    longest = max(len(one), len(other))
    if longest <= _MAX_LENGTH:
        return f"{one} != {other}"
    shared = 0
    while shared < min(len(one), len(other)) and one[shared] == other[shared]:
        shared += 1
    tails = [one[shared:], other[shared:]]
    room = _MAX_LENGTH - (longest - shared) - _KEPT - _PLACEHOLDER
    if room <= _KEPT:
        tails = [_elided(tail, _KEPT_DIFFERENCE, _KEPT) for tail in tails]
    head = _elided(one[:shared], _KEPT, max(room, _KEPT))
    return f"{head}{tails[0]} != {head}{tails[1]}"
