"""A pipeline of generators, and generator expressions given to built-ins."""
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def naturals(limit: int) -> "Iterator[int]":
    n = 0
    while n < limit:
        yield n
        n += 1


def odd(numbers: "Iterator[int]") -> "Iterator[int]":
    for n in numbers:
        if n & 1:
            yield n


def walk(depth: int) -> "Iterator[int]":
    if depth == 0:
        yield 1
    else:
        yield from walk(depth - 1)
        yield from walk(depth - 1)


print(sum(n * n for n in odd(naturals(1500000))))
print(sum(1 for n in range(2, 60000) if all(n % d for d in range(2, int(n**0.5) + 1))))
print(sum(walk(16)))
