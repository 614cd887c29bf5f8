def collatz(n):
    steps = 0
    while n != 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        steps += 1
    return steps


seen = []
for start in range(1, 300):
    seen.append(collatz(start))
print(max(seen))
