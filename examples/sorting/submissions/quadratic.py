def merge_sort(items: list) -> list:
    items = list(items)
    for end in range(len(items), 1, -1):
        for i in range(1, end):
            if items[i] < items[i - 1]:
                items[i], items[i - 1] = items[i - 1], items[i]
    return items
