"""Every int operator, on operands gathered around the edges of words and limbs."""

import math
import random
import sys

# Optional arguments: a seed, and how many times longer to run.
SEED, SCALE = map(int, sys.argv[1:] or (1, 1))
rng = random.Random(SEED)


def attempt(function, *args):
    try:
        return function(*args)
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def operand():
    bits = rng.choice((0, 1, 5, 30, 31, 32, 53, 54, 61, 62, 63, 64, 65, 126, 128, 192, 300, 1100))
    size = rng.choice((1 << bits, rng.getrandbits(bits), rng.getrandbits(bits) << 64))
    return rng.choice((size, -size)) + rng.randint(-1, 1)


for _ in range(300 * SCALE):
    a, b, c = operand(), operand(), operand()
    shift = rng.choice((0, 1, 62, 63, 64, 65, 128, rng.randrange(200)))
    print(a + b, a - b, a * b, a & b, a | b, a ^ b, a << shift, a >> shift, -a, ~a, abs(a))
    print(attempt(divmod, a, b), attempt(lambda: a % b), attempt(lambda: a * c % b))
    print(attempt(lambda: a / b), attempt(float, a), a < b, a == b, hash(a), a ** (shift % 5))
    print(attempt(pow, a, b % 2**130, c), attempt(pow, a, -3, c), round(a, -(shift % 25)))
    print(math.gcd(a * c, b * c), math.lcm(a, b), math.isqrt(abs(a)), math.isqrt(a * a))
    print(
        hex(a), oct(a), a.bit_length(), a.bit_count(), int(bin(a), 0), int(str(a), 10 + shift % 27)
    )
    size = (a.bit_length() + rng.randrange(9)) // 8
    packed = attempt(lambda: a.to_bytes(size, "little", signed=shift % 2))
    print(packed, attempt(lambda: int.from_bytes(packed, signed=True)))
    near = attempt(float, a + b % 3 - 1)
    print(attempt(lambda: (a < near, a == near, near <= a, int(near), hash(near))))
