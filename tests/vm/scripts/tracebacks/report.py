"""Each failure is printed twice: as the interpreter does, and as the traceback module does."""

import math
import sys
import traceback

counter = 0
table = {}


def recurse(depth):
    return recurse(depth - 1) if depth else 1 / depth


def chained():
    try:
        try:
            table["é"]
        except KeyError as error:
            raise ValueError("two\nlines") from error
    except ValueError:
        undefined_everywhere


def noted():
    error = RuntimeError()
    error.add_note("first\nsecond")
    raise error


def grouped():
    try:
        chained()
    except NameError as error:
        inner = ExceptionGroup("inner", [error, KeyError(1)])
    raise ExceptionGroup("outer", [ValueError(0), inner, ExceptionGroup("last", [OSError()])])


def wide_and_deep():
    error = ValueError()
    for level in range(12):
        error = ExceptionGroup(f"level {level}", [error])
    raise ExceptionGroup("wide", [error] + [KeyError(n) for n in range(17)])


def misspelt(argument):
    return argumnet


class Unprintable(Exception):
    def __str__(self):
        raise ValueError


class Outer:
    class Nested(Exception):
        pass

    def __getattr__(self, name):
        raise AttributeError(name)


def throw(error):
    raise error


def spanning():
    return (counter  /
            counter)  # fmt: skip


for action in [
    lambda: recurse(6),
    lambda: (counter + 1) // counter,
    lambda: "漢字" + table[(1)],
    lambda: [1][counter + 1 :][0],
    lambda: prnt(1),
    lambda: Counter,
    lambda: math.sqr(2),
    lambda: [].apend,
    lambda: str.Upper,
    lambda: Outer().nested,
    lambda: misspelt(1),
    lambda: throw(Unprintable()),
    lambda: throw(Outer.Nested("x")),
    lambda: eval("1 +* 2"),
    lambda: exec("if 1:\n\tx = (1,\n\t  2 3)"),
    lambda: exec("def f():\nreturn"),
    lambda: exec("x = 1 / 0"),
    lambda: throw(SyntaxError("plain")),
    chained,
    noted,
    grouped,
    wide_and_deep,
    spanning,
]:
    try:
        action()
    except Exception:
        sys.excepthook(*sys.exc_info())
        traceback.print_exc(file=sys.stdout)

try:
    recurse(2)
except ZeroDivisionError as error:
    print(traceback.extract_tb(error.__traceback__, -2), traceback.format_exception_only(error))
    print(traceback.format_tb(error.__traceback__, 1), traceback.format_stack())
print(traceback.format_exc())
