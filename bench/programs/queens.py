"""Backtracking with sets and a closure."""


def solve(n: int) -> int:
    columns: set[int] = set()
    rising: set[int] = set()
    falling: set[int] = set()
    found = 0

    def place(row: int) -> None:
        nonlocal found
        if row == n:
            found += 1
            return
        for column in range(n):
            if column in columns or row + column in rising or row - column in falling:
                continue
            columns.add(column)
            rising.add(row + column)
            falling.add(row - column)
            place(row + 1)
            columns.remove(column)
            rising.remove(row + column)
            falling.remove(row - column)

    place(0)
    return found


print(solve(10), solve(9))
