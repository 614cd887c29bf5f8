"""Definitions and calls: parameters, defaults, decorators, annotations, spreading."""


def noted(value):
    print("evaluated", value)
    return value


def decorator(name):
    noted(name)
    return lambda function: noted(f"apply {name}") and function


@decorator("outer")
@decorator("inner")
def everything(
    a: noted("a"), /, b: noted("b") = noted(1), *c: noted("c"), d: noted("d") = noted(2), e, **f: 0
) -> noted("result"):
    "Its docstring."
    return a, b, c, d, e, f


print(everything.__annotations__, everything.__defaults__, everything.__kwdefaults__)
print(everything.__doc__, everything.__code__.co_firstlineno, everything.__code__.co_argcount)
print(everything(0, e=5), everything(*"xyz", *[1], e=1, **{"a": 2}, g=3, **{"d": 4}))
print(everything(e=noted("keyword"), *noted(["starred"])))

for call in [
    "everything(1, e=1, **{'e': 2})",
    "everything(**{'e': 2}, e=1)",
    "everything(*1)",
    "everything(1, *None)",
    "everything(**[])",
    "everything(1, **{1: 2})",
    "[*1]",
    "{*1}",
    "{**1}",
    "{[]: 1}",
]:
    try:
        eval(call)
    except TypeError as error:
        print(error)


def not_docstrings():
    def formatted():
        f"text"

    def joined():
        "a" + "b"

    return formatted.__doc__, joined.__doc__, (lambda: "text").__doc__


print(not_docstrings(), __doc__[:11])
print((lambda *a, k=1, **m: (a, k, m))(1, z=2), [lambda: 0 for _ in "a"][0].__qualname__)


class Meta(type):
    def __new__(cls, name, bases, namespace, **options):
        print(name, bases, list(namespace), options)
        return super().__new__(cls, name, bases, namespace)


@decorator("class")
class Annotated(*[object], metaclass=Meta, **{"flag": True}):
    "Documented."
    a: int
    __b: "text" = 2
    (c): noted("parenthesised") = 3
    noted({})[noted("key")]: noted("item")

    def method(self):
        local: undefined = 1
        return super(), local


print(Annotated.__annotations__, Annotated().method()[1])

postponed = {}
exec(
    """from __future__ import annotations
def f(a: list[int] | None, b: -x ** (y + 1) * (z if t else u), *c: *Ts, d: lambda p, /, q=1, *r: 0,
      e: f(1, *a, k=[i for i in j if i], **m)[1:2, ::3], g: {1: (), **h} or not {1.5, 2j, b'x'},
      h: f'{a!r:>{w}} {{}}' 's', i: (a, b,) < (c,) is not ..., j: 1 .real) -> (x for x in y): pass
v: dict[str, 'Later'] = 1
""",
    postponed,
)
print(postponed["f"].__annotations__, postponed["__annotations__"])

count = 700
numbers = ", ".join(f"n + {i}" for i in range(count))
keywords = ", ".join(f"k{i}=n" for i in range(count))
pairs = ", ".join(f"{i}: n" for i in range(count))
constants = ", ".join(map(str, range(count)))
n = 1
for source in f"[{numbers}]", f"({numbers})", f"{{{numbers}}}", f"{{{pairs}}}", f"[{constants}]":
    print(sum(eval(source)))
print(eval(f"(lambda *a, **k: (sum(a), len(k)))({numbers}, {keywords})"))
print(len(eval("f'" + "{n}-" * count + "'")))
