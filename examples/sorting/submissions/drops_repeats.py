def merge_sort(items: list) -> list:
    if len(items) < 2:
        return list(items)
    pivot = items[len(items) // 2]
    smaller = [item for item in items if item < pivot]
    larger = [item for item in items if item > pivot]
    return merge_sort(smaller) + [pivot] + merge_sort(larger)
