"""The built-in iterators: results, error messages and pickled states."""


def show(lines):
    for source in lines.strip().replace("\n", " ; ").split(" ; "):
        try:
            print(source, "->", repr(eval(source)))
        except Exception as error:
            print(source, "->", type(error).__name__, error)


class Squares:
    def __getitem__(self, index):
        return [0, 1, 4][index]


class Measured(Squares):
    def __len__(self):
        return 3


def rest(iterator, skip=1):
    """What a copy made through __reduce__ gives."""
    for _ in range(skip):
        next(iterator, None)
    make, arguments, *state = iterator.__reduce__()
    twin = make(*arguments)
    if state:
        twin.__setstate__(*state)
    return list(twin)


show("""
list(enumerate("ab", 2**62 - 1)) ; list(enumerate(start=True, iterable="a")) ; enumerate()
enumerate(1) ; enumerate("a", "b") ; enumerate("a", 1, 2) ; enumerate("a", x=1) ; enumerate[int]
enumerate(start=1) ; enumerate(x=1) ; enumerate("a", iterable="b") ; list(zip())
list(zip("ab", range(5))) ; zip(1) ; zip(x=1) ; list(zip("ab", "c", strict=True))
list(zip("a", "b", "cd", strict=1)) ; list(zip("", "a", strict=1)) ; list(zip("a", "b", strict=1))
map(len) ; map(len, 1) ; map(len, [], x=1) ; list(map(pow, [2, 3], [3, 2, 1])) ; list(map(1, [1]))
list(map(next, [iter([1]), iter([]), iter([2])])) ; filter(None) ; list(filter(None, [0, 1, ""]))
list(filter(str.isdigit, "a1")) ; reversed({1}) ; reversed(1) ; reversed() ; reversed(Squares())
list(reversed(Measured())) ; list(reversed("ab")) ; list(Squares()) ; type(iter(Squares()))
iter(Squares()).__length_hint__() ; iter(Measured()).__length_hint__() ; type(reversed([]))
reversed([1, 2]).__length_hint__() ; list(iter([1, 2, 3].pop, 1))
list(iter(iter("ab").__next__, 0)) ; rest(iter([1, 2])) ; rest(iter((1, 2)), 3)
rest(reversed([1, 2])) ; rest(reversed((1, 2))) ; rest(enumerate("ab"))
rest(zip("ab", "cd", strict=True)) ; rest(map(ord, "ab")) ; rest(iter({1, 2}))
rest(filter(None, "ab")) ; rest(iter(Squares())) ; rest(reversed({1: 2, 3: 4}))
iter([]).__setstate__("")
""")
