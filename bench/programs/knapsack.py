"""`max` in an inner loop, at module level."""
capacity = 10000
items = [((i * 37) % 211 + 1, (i * 91) % 503 + 1) for i in range(200)]
best = [0] * (capacity + 1)
for weight, value in items:
    for room in range(capacity, weight - 1, -1):
        best[room] = max(best[room], best[room - weight] + value)
print(best[capacity])
