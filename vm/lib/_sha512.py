"""SHA-512 (FIPS 180-4), with which random turns a text into a seed."""

from math import isqrt

MASK = (1 << 64) - 1
BLOCK = 128


def cube_root_bits(prime: int) -> int:
    """The first 64 bits after the point."""
    target = prime << 192
    root = int(prime ** (1 / 3) * 2**64)
    root = (2 * root + target // (root * root)) // 3
    return (root - (root**3 > target)) & MASK


PRIMES = [2, 3, 5, 7, 11, 13, 17, 19]
PRIMES += [n for n in range(23, 410, 2) if pow(2, n - 1, n) == 1 and n % 11]
ROUND_CONSTANTS = [cube_root_bits(prime) for prime in PRIMES]
INITIAL_STATE = [isqrt(prime << 128) & MASK for prime in PRIMES[:8]]


def rotations(word: int, *distances: int) -> int:
    """The exclusive or of the word rotated right by each distance."""
    doubled = word << 64 | word
    mixed = 0
    for distance in distances:
        mixed ^= doubled >> distance
    return mixed & MASK


def compress(state: list[int], block: bytes) -> list[int]:
    words = [int.from_bytes(block[at : at + 8], "big") for at in range(0, BLOCK, 8)]
    while len(words) < len(ROUND_CONSTANTS):
        far, near = words[-15], words[-2]
        spread = (rotations(far, 1, 8) ^ far >> 7) + (rotations(near, 19, 61) ^ near >> 6)
        words.append((words[-16] + words[-7] + spread) & MASK)
    a, b, c, d, e, f, g, h = state
    for word, constant in zip(words, ROUND_CONSTANTS, strict=True):
        chosen = h + rotations(e, 14, 18, 41) + (e & f ^ ~e & g) + constant + word
        voted = rotations(a, 28, 34, 39) + (a & b ^ a & c ^ b & c)
        a, b, c, d, e, f, g, h = (chosen + voted) & MASK, a, b, c, (d + chosen) & MASK, e, f, g
    return [(x + y) & MASK for x, y in zip(state, (a, b, c, d, e, f, g, h), strict=True)]


def digest(data: bytes) -> bytes:
    data += b"\x80" + bytes((-17 - len(data)) % BLOCK) + (8 * len(data)).to_bytes(16, "big")
    state = INITIAL_STATE
    for at in range(0, len(data), BLOCK):
        state = compress(state, data[at : at + BLOCK])
    return b"".join([word.to_bytes(8, "big") for word in state])
