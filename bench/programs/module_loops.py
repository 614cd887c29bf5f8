"""Nested loops and arithmetic at module level, as a first course writes them."""
total = 0
longest = 0
for start in range(1, 30000):
    n = start
    length = 1
    while n != 1:
        if n % 2 == 0:
            n = n // 2
        else:
            n = 3 * n + 1
        length += 1
    total += length
    if length > longest:
        longest = length
print(total, longest)
