"""A disjoint-set class and a Fenwick tree, as contest libraries have them."""


class Sets:
    def __init__(self, n: int):
        self.parent = [-1] * n

    def find(self, x: int) -> int:
        if self.parent[x] < 0:
            return x
        self.parent[x] = self.find(self.parent[x])
        return self.parent[x]

    def unite(self, x: int, y: int) -> bool:
        x, y = self.find(x), self.find(y)
        if x == y:
            return False
        if self.parent[x] > self.parent[y]:
            x, y = y, x
        self.parent[x] += self.parent[y]
        self.parent[y] = x
        return True


class Fenwick:
    def __init__(self, n: int):
        self.n = n
        self.sums = [0] * (n + 1)

    def add(self, i: int, amount: int) -> None:
        while i <= self.n:
            self.sums[i] += amount
            i += i & -i

    def prefix(self, i: int) -> int:
        total = 0
        while i > 0:
            total += self.sums[i]
            i -= i & -i
        return total


n = 100000
sets, counts = Sets(n), Fenwick(n)
joined = inversions = 0
for i in range(n):
    x, y = i * 7919 % n, i * i % n
    joined += sets.unite(x, y)
    inversions += i - counts.prefix(x + 1)
    counts.add(x + 1, 1)
print(joined, inversions)
