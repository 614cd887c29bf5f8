def merge_sort(items: list) -> list:
    return sorted(items)
