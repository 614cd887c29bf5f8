"""Recursion through lru_cache and through a dict."""
import sys
from functools import lru_cache

sys.setrecursionlimit(10000)


@lru_cache(maxsize=None)
def partitions(n: int, largest: int) -> int:
    if n == 0:
        return 1
    if n < 0 or largest == 0:
        return 0
    return (partitions(n - largest, largest) + partitions(n, largest - 1)) % 998244353


memo: dict[tuple[int, int], int] = {}


def routes(x: int, y: int) -> int:
    if x == 0 or y == 0:
        return 1
    if (x, y) not in memo:
        memo[x, y] = (routes(x - 1, y) + routes(x, y - 1)) % 998244353
    return memo[x, y]


print(partitions(900, 900), routes(450, 450))
