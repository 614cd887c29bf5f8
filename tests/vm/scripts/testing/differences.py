import difflib

state = 7


def below(limit):
    global state
    state = (state * 1103515245 + 12345) % 2**31
    return (state >> 8) % limit


def line():
    return "".join("ab \tc"[below(5)] for _ in range(3 + below(6))) + "\n"


for _ in range(25):
    old = [line() for _ in range(below(12))]
    new = [(s, s, s[1:], "c" + s, line())[below(5)] for s in old if below(6)] + [line()] * below(2)
    print(*difflib.ndiff(old, new), *difflib.unified_diff(old, new, "a", "b", n=1), sep="")
    matcher = difflib.SequenceMatcher(None, "".join(old), "".join(new))
    print(matcher.get_opcodes(), matcher.ratio(), matcher.quick_ratio())
print(difflib.get_close_matches("appel", ["ape", "apple", "peach"]))

delta = list(difflib.ndiff(["one", "two", "six"], ["ore", "two", "ten"]))
print(list(difflib.restore(delta, 1)), list(difflib.restore(delta, 2)))
