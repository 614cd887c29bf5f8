def merge(left: list, right: list) -> list:
    merged = []
    while left and right:
        merged.append(left.pop() if left[-1] > right[-1] else right.pop())
    return left + right + merged[::-1]


def merge_sort(items: list) -> list:
    middle = len(items) // 2
    return merge(merge_sort(items[:middle]), merge_sort(items[middle:])) if middle else items[:]


if __name__ == "__main__":
    print(merge_sort(input().split()))
