"""Survivors of many collections keep their contents, their hashes and their classes."""


class Node:
    def __init__(self, value, following):
        self.value = value
        self.following = following


class Tagged(list):
    __slots__ = ("tag", "__dict__")


def keeper(n):
    held = [str(n)] * 3
    while True:
        yield held


def failure(n):
    local = {"n": float(n) * 1e100}
    raise KeyError(local)


chain, kept, errors, tagged = None, [], [], []
seen = {}
for i in range(40):
    chain = Node((i, 1e200 * i, 10**30 + i), chain)
    seen[chain] = i
    kept.append(keeper(i))
    next(kept[-1])
    tagged.append(Tagged([i]))
    tagged[-1].tag, tagged[-1].other = f"tag{i}", f"other{i}"
    try:
        failure(i)
    except KeyError as error:
        errors.append(error)
    garbage = [bytes(300000), [None] * 20000, hash(Node(0, None))]

total = 0
while chain:
    total += seen[chain] + chain.value[2] - 10**30
    chain = chain.following
print(total, [next(k)[0] for k in kept], [(t, t.tag, t.other) for t in tagged[::9]])
print([e.__traceback__.tb_next.tb_frame.f_locals for e in errors[::13]])
