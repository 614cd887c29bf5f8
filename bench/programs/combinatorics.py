"""Brute force with itertools, and binary search."""
from bisect import bisect_left
from itertools import accumulate, combinations, permutations, product

points = [(i * i % 11, i * 5 % 13) for i in range(8)]
shortest = 10**9
for order in permutations(points):
    length = 0
    for (x1, y1), (x2, y2) in zip(order, order[1:]):
        length += abs(x1 - x2) + abs(y1 - y2)
    shortest = min(shortest, length)
triangles = sum(a + b > c for a, b, c in combinations(range(1, 160), 3))
balanced = sum(sum(signs) == 0 for signs in product((-1, 1), repeat=18))
prefix = list(accumulate(i % 17 for i in range(200000)))
print(shortest, triangles, balanced, sum(bisect_left(prefix, i * 7) for i in range(200000)))
