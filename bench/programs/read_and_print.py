"""A million lines through input() and print(). The benchmark gives every program the same input."""
n = int(input())
for _ in range(n):
    a, b = map(int, input().split())
    print(a + b)
