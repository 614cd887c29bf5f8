"""Priority queues kept in lists, with the least item first."""

from _heapq import heapify, heappop, heappush, heappushpop, heapreplace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "heappush", "heappop", "heapify", "heapreplace", "merge", "nlargest", "nsmallest",
    "heappushpop",
]  # fmt: skip


class _Descending:
    """Turns the order of a key round."""

    __slots__ = ("key",)

    def __init__(self, key: Any) -> None:
        self.key = key

    def __eq__(self, other: Any) -> Any:
        return self.key is other.key or self.key == other.key

    def __lt__(self, other: Any) -> Any:
        return other.key < self.key


def merge(*iterables: Any, key: Any = None, reverse: bool = False) -> Any:
    def rank(item: Any) -> Any:
        value = item if key is None else key(item)
        return _Descending(value) if reverse else value

    # The position of its source settles a tie, so that items themselves are never compared.
    fronts = []
    for position, iterable in enumerate(iterables):
        source = iter(iterable)
        for item in source:
            fronts.append([rank(item), position, item, source])
            break
    heapify(fronts)
    while len(fronts) > 1:
        front = fronts[0]
        _, _, item, source = front
        yield item
        for item in source:
            front[0], front[2] = rank(item), item
            heapreplace(fronts, front)
            break
        else:
            heappop(fronts)
    for _, _, item, source in fronts:
        yield item
        yield from source


def _best(count: Any, iterable: Any, key: Any, largest: bool) -> Any:
    if count == 1:
        nothing = object()
        winner = (max if largest else min)(iter(iterable), default=nothing, key=key)
        return [] if winner is nothing else [winner]
    if hasattr(type(iterable), "__len__") and count >= len(iterable):
        return sorted(iterable, key=key, reverse=largest)[:count]

    # A heap of the best so far, the worst of them on top. Of equal keys, the earlier is the better.
    source = iter(iterable)
    kept = []
    for arrival, item in zip(range(count), source):  # noqa: B905
        value = item if key is None else key(item)
        kept.append((value if largest else _Descending(value), -arrival, item))
    if not kept:
        return []
    heapify(kept)
    worst = kept[0][0] if largest else kept[0][0].key
    for arrival, item in enumerate(source, count):
        value = item if key is None else key(item)
        if worst < value if largest else value < worst:
            heapreplace(kept, (value if largest else _Descending(value), -arrival, item))
            worst = kept[0][0] if largest else kept[0][0].key
    kept.sort(reverse=True)
    return [entry[2] for entry in kept]


def nlargest(n: int, iterable: Any, key: Any = None) -> Any:
    return _best(n, iterable, key, True)


def nsmallest(n: int, iterable: Any, key: Any = None) -> Any:
    return _best(n, iterable, key, False)
