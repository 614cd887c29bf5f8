"""Conditions and loops, and how often each operand is tested."""


class Truth:
    def __init__(self, name, value):
        self.name, self.value = name, value

    def __bool__(self):
        tested.append(self.name)
        return self.value

    def __lt__(self, other):
        return Truth(f"{self.name}<{other.name}", self.value)

    def __repr__(self):
        return self.name


def branch(a, b, c):
    if not (a or b) or (b if c else a) and not c:
        return "then"
    elif a < b < c:
        return "elif"
    return "else"


forms = [
    lambda a, b, c: a and b or c,
    lambda a, b, c: (a or b) and c,
    lambda a, b, c: (a and b) and c,
    lambda a, b, c: a or b and not c,
    lambda a, b, c: a < b < c,
    lambda a, b, c: a if b else c if a else b,
    lambda a, b, c: 1 if not a < b < c else 2,
    branch,
]
for form in forms:
    for bits in range(8):
        tested = []
        result = form(*(Truth(name, bool(bits >> i & 1)) for i, name in enumerate("abc")))
        print(result, "".join(tested), end="; ")
    print()

nan = float("nan")
print([1 if not nan < 1 else 0, 1 if nan >= 1 else 0, 1 if not nan == nan else 0])
print(1 in [1, 2] in [[1, 2]], 3 not in {1, 2}, not nan is None, None is not None)


def search(limit, wanted):
    n = 0
    while n < limit:
        n += 1
        if n % 2:
            continue
        for divisor in range(2, n):
            if divisor == wanted:
                break
        else:
            continue
        break
    else:
        return "exhausted", n
    return "found", n


print(search(0, 3), search(3, 3), search(9, 3))

for i in range(3):
    for j in ():
        pass
    else:
        if i == 1:
            break
    i = "reassigned"
print(i)

while 0:
    print("never")
else:
    print("else of a dead loop")


def still_a_generator():
    if 0:
        yield


print(list(still_a_generator()))

box = [None, None]
for box[0], box[1] in ["ab", "cd"]:
    print(box)

assert box, print("not evaluated")
try:
    assert not box, ("message", 1)
except AssertionError as error:
    print(error.args)
