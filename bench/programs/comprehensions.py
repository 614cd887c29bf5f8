"""List, set and dict comprehensions, with zip and enumerate."""
size = 110
a = [[(i * j + 3) % 17 for j in range(size)] for i in range(size)]
b = [[(i + 2 * j) % 13 for j in range(size)] for i in range(size)]
product = [[sum([x * y for x, y in zip(row, column)]) for column in zip(*b)] for row in a]
check = 0
for _ in range(40):
    flat = [value for row in product for value in row if value % 3]
    places = {value: i for i, value in enumerate(flat)}
    check += len({value % 1000 for value in flat}) + len(places)
print(check)
