"""Factorials, Fibonacci numbers and digits of pi."""


def pi_digits(count: int) -> int:
    scale = 10 ** (count + 10)

    def arctan_inverse(x: int) -> int:
        term = total = scale // x
        k = 1
        while term:
            term //= x * x
            k += 2
            total += term // k if k % 4 == 1 else -(term // k)
        return total

    return 4 * (4 * arctan_inverse(5) - arctan_inverse(239)) // 10**10


factorial = 1
for n in range(1, 15000):
    factorial *= n
a, b = 0, 1
for _ in range(100000):
    a, b = b, a + b
print(factorial % (2**127 - 1), a.bit_length(), pi_digits(12000) % 10**20)
