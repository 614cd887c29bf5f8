"""Binomials, powers and a rolling hash, modulo primes."""
MOD = 10**9 + 7
LARGE = (1 << 61) - 1
n = 400000
factorial = [1] * (n + 1)
for i in range(1, n + 1):
    factorial[i] = factorial[i - 1] * i % MOD
inverse = [1] * (n + 1)
inverse[n] = pow(factorial[n], MOD - 2, MOD)
for i in range(n, 0, -1):
    inverse[i - 1] = inverse[i] * i % MOD


def choose(a: int, b: int) -> int:
    return factorial[a] * inverse[b] * inverse[a - b] % MOD


total = rolling = 0
for k in range(n):
    total = (total + choose(n, k)) % MOD
    rolling = (rolling * 1000003 + k) % LARGE
print(total, rolling, sum(pow(k, MOD - 2, MOD) for k in range(1, 30000)) % MOD)
