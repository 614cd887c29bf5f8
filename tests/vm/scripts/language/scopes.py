"""Where names live: locals, cells, classes, globals, and names that are not bound yet."""

level = "module"


def attempt(function, *arguments):
    try:
        print(function.__name__, function(*arguments))
    except NameError as error:
        print(function.__name__, type(error).__name__, error)


def maybe_bound(flag):
    if flag:
        x = 1
    return x


def bound_by_loop(count):
    for x in range(count):
        pass
    return x


def deleted_in_loop(x):
    for _ in range(2):
        print(" ", x)
        del x


def bound_in_try(divisor):
    try:
        x = 1 // divisor
    except ZeroDivisionError:
        pass
    return x


def deleted_in_finally():
    x = 1
    while True:
        try:
            break
        finally:
            del x
    return x


def exception_name_is_cleared():
    error = "before"
    try:
        raise KeyError
    except KeyError as error:
        pass
    return error


def empty_cell():
    def inner():
        return x

    attempt(inner)
    x = 1
    attempt(inner)
    del x
    return x


def shadows_global():
    level += "!"


for function in maybe_bound, bound_by_loop, deleted_in_loop, bound_in_try:
    attempt(function, 1)
    attempt(function, 0)
for function in deleted_in_finally, exception_name_is_cleared, empty_cell, shadows_global:
    attempt(function)


def counter(count):
    def middle():
        def step(by=1):
            nonlocal count
            count += by
            return count

        return step

    return middle()


step = counter(10)
print(step(), step(5), step.__qualname__, step.__code__.co_freevars)
print([f() for f in [lambda: i for i in range(3)]], [f() for f in [lambda i=i: i for i in "ab"]])


def classes():
    level = "function"
    only_outside = "outer"

    class Inner:
        level = "class"
        seen = only_outside
        listed = [level for _ in level[:1]]

        def method(self):
            return level

    class Declares:
        global level
        got = level

        def method(self):
            return level

    class Rebinds:
        nonlocal only_outside
        only_outside = "changed"

    print(Inner.seen, Inner.listed, Inner().method())
    return Declares.got, Declares().method(), only_outside


print(classes())


def declares_global():
    global made, Made

    def made():
        return level

    class Made:
        pass

    return made.__qualname__, Made.__qualname__


print(declares_global(), made())


class Base:
    def who(self):
        return "base"


class _Private(Base):
    __hidden = 1
    __dunder__ = 2

    def __method(self, __argument=3, *, __keyword=4):
        self.__stored = __local = __argument + __keyword
        return sorted(locals()), vars(self)

    def who(self):
        return self.__method(), super().who(), (lambda: __class__.__name__)()


print([name for name in vars(_Private) if "Private" in name], _Private().who())


def order_of_locals(b, a, *rest, key=None, **more):
    z = y = 0
    for w in [1]:
        x = lambda: (captured_b, captured_a, a)
    captured_b = captured_a = 1
    return list(locals())


code = order_of_locals.__code__
print(order_of_locals(1, 2), code.co_varnames, code.co_cellvars, code.co_flags)


def walrus_in_comprehension():
    total = 0
    sums = [total := total + n for n in range(5) if (last := n) % 2]
    return sums, total, last, "n" in locals()


print(walrus_in_comprehension(), [[leak := j for j in range(i)] for i in range(3)], leak)

many = "def many(flag):\n" + "".join(f" v{i} = {i}\n" for i in range(300))
exec(many + " if flag: late = 1\n return v299 + late")
attempt(many, True)
attempt(many, False)
