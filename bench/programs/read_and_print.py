"""A million lines through input() and print()."""
n = int(input())
for _ in range(n):
    a, b = map(int, input().split())
    print(a + b)
