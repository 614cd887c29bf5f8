"""Tuples as keys of sets and dicts."""
from collections import defaultdict

cells = {(x, y) for x in range(60) for y in range(60) if (x * 7 + y * y * 3 + x * y) % 5 < 2}
cells |= {(100, 101), (101, 100), (101, 101), (101, 102), (102, 100)}
for _ in range(400):
    neighbours: dict[tuple[int, int], int] = defaultdict(int)
    for x, y in cells:
        for dx in (-1, 0, 1):
            for dy in (-1, 0, 1):
                if dx or dy:
                    neighbours[x + dx, y + dy] += 1
    cells = {cell for cell, n in neighbours.items() if n == 3 or (n == 2 and cell in cells)}
print(len(cells))
