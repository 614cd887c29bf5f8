"""The warnings that the compiler prints for likely slips."""


def never_called(x):
    x is 1
    1if x else 0x1for x
    x is not "a" is None
    x is None, x is ..., x is True, x is [], x is -1.5, x is ()
    while x is b"":
        assert (x, "message")
        assert ()
    [(1, 2) (3, 4)]
    "text"(x), 2(x), [x](x), {x}(x), f"{x}"(x), None(), (lambda: 1)()
    5[0], None[0], {x}[0], (lambda: 1)[0], (y for y in x)[0], {}[0]
    [[1, 2] [3, 4]]
    "text"["a"], (x, x)[1.5], [x][None], [x][True], [x][x], [x][1:]


print("compiled")
