"""Depth-first search down a tree that is nearly a path."""
import sys

sys.setrecursionlimit(500000)
n = 200000
edges: list[list[int]] = [[] for _ in range(n)]
for child in range(1, n):
    parent = max(0, child - 1 - (child % 5 == 0))
    edges[parent].append(child)
    edges[child].append(parent)
size = [0] * n


def visit(node: int, parent: int) -> int:
    size[node] = 1
    for other in edges[node]:
        if other != parent:
            size[node] += visit(other, node)
    return size[node]


print(sum(visit(root, -1) for root in range(0, n, n // 4)))
