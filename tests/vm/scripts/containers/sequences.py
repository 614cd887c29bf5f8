"""list and tuple: results and error messages."""


def show(lines):
    for source in lines.strip().replace("\n", " ; ").split(" ; "):
        try:
            print(source, "->", repr(eval(source)))
        except Exception as error:
            print(source, "->", type(error).__name__, error)


class Sub(list):
    pass


class Pair(tuple):
    def __init__(self, items, label=None):
        self.label = label


class Loud:
    def __init__(self, name):
        self.name = name

    def __eq__(self, other):
        print(" ", self.name, "==", other.name)
        return False

    def __iter__(self):
        print("  iter")
        return iter((1, 2))

    def __len__(self):
        print("  len")
        return 2


loop = [1]
loop.append((loop,))
a, b = Loud("held"), Loud("sought")
show("""
list() ; list("ab") ; list(range(9, 0, -4)) ; list(1) ; list(1, 2) ; list(x=1) ; loop ; loop[1]
tuple() ; tuple([1]) ; tuple(1, 2) ; tuple(x=1) ; Pair("ab", label=3).label ; Pair("ab")[:] ; [1][1]
[1][-2] ; [1]["a"] ; [1][1.0] ; [1][2**70] ; (1,)[1] ; (1,)[None] ; [1, 2][True] ; [1][::0]
[1]["a":] ; [1].__setitem__(1, 0) ; [1].__delitem__(-2) ; [1].__setitem__(slice(1), 1)
[1].__setitem__(slice(0, 1, 2), 1) ; [1, 2].__setitem__(slice(None, None, -1), [1]) ; [1] + (2,)
(1,) + [2] ; [1] * 1.5 ; 2 * [0] ; (1, 2) * -1 ; [0] * 2**62 ; [0] * 2**70 ; [].pop() ; [1].pop(1)
[1].pop("a") ; [1].pop(1, 2) ; [].append() ; [].insert(1) ; [].clear(1) ; [].remove(1)
[].index("x") ; ().index(1) ; [1].index(1, None) ; [1, 1].index(1, -1, 2**70) ; [].extend(1)
[].sort(1) ; [].sort(x=1) ; [].sort(reverse=None) ; sorted([1, "a"]) ; hash([])
sorted([(1, "a"), (1, 2)]) ; sorted([None, None]) ; sorted([1], key=1) ; hash((1, [])) ; hash(())
hash((1, 2.5, "a", (-1, True))) ; (1, 2) < (1, 2, 0) ; [1] < (1,) ; [1] == (1,)
[[1, 2]] >= [[1, 3]] ; loop == loop ; type(Sub("a") + ["b"]) ; type(Sub("a").copy()) ; b in [a]
b in (a,) ; [a].count(b) ; [a] == [b] ; (a, 1) == (b,) ; [a, 1] == [b] ; list(a) ; tuple(a)
sorted(a) ; [].extend(a) ; (1,).__getnewargs__() ; list[int] ; tuple[()]
""")
