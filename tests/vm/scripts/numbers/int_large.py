"""Operands long enough to be split before they reach GMP."""

import math
import random
import sys

# Optional arguments: a seed, and how many times longer to run.
SEED, SCALE = map(int, sys.argv[1:] or (1, 1))
rng = random.Random(SEED)
sys.set_int_max_str_digits(0)


def operand(limbs):
    bits = 64 * limbs - rng.randrange(64)
    ones = (1 << bits) - 1
    return rng.choice((rng.getrandbits(bits) + 1, ones, ones ^ ones >> rng.randrange(1, bits + 1)))


SIZES = (2, 300, 511, 512, 513, 768, 769, 1025, 1540) + (3100, 7000) * (SCALE > 1)
for _ in range(10 * SCALE):
    a, b = operand(rng.choice(SIZES)), operand(rng.choice(SIZES))
    product = a * b
    print(hash(product), hash(a * a), [hash(part) for part in divmod(product - 1, -b)])
    print(hash(divmod(a, b)), hash(divmod((b << 64 * 600) - 1, b)), hash(math.isqrt(a)))
for _ in range(2 * SCALE):
    a, b, shared = operand(rng.choice((400, 600))), operand(550), operand(rng.choice((1, 3, 200)))
    print(hash(math.gcd(a * shared, b * shared)), hash(str(a)), int(str(-a)) == -a)
print(str(10**5000) == "1" + "0" * 5000, str(10**5000 - 1) == "9" * 5000, hash(int("z" * 5000, 36)))
print(hash(7**20000), hash((-12) ** 9001), hash(math.factorial(5000)), hash(math.comb(9000, 4000)))
print(pow(3, 2**1279 - 2, 2**1279 - 1), (3**9000) / (3**8999), math.log(7**5000), 1 / 7**5000)
