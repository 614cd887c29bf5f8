"""The travelling salesman by subsets: shifts, masks and float infinity."""
n = 15
cost = [[abs(i * i - j * 7) % 29 + 1 for j in range(n)] for i in range(n)]
INF = float("inf")
best = [[INF] * n for _ in range(1 << n)]
best[1][0] = 0
for seen in range(1 << n):
    for at in range(n):
        if best[seen][at] == INF:
            continue
        for to in range(n):
            if not seen >> to & 1 and best[seen][at] + cost[at][to] < best[seen | 1 << to][to]:
                best[seen | 1 << to][to] = best[seen][at] + cost[at][to]
print(min(best[-1][at] + cost[at][0] for at in range(n)))
