"""No built-in can be given an object whose storage is not its own."""

import types

def run(lines):
    """Runs each line, and prints its value or its error."""
    for line in filter(None, map(str.strip, lines.splitlines())):
        try:
            print(line, end=" -> ")
            exec(compile(line + "\n", "<line>", "single"), globals())
        except Exception as error:
            print(type(error).__name__, error)


class Plain:
    pass


class Wide:
    __slots__ = ("a", "b", "c")


class Twin:
    __slots__ = ("c", "b", "a")


class Narrow:
    __slots__ = ("a",)


class Listed(list):
    pass


def ordered(*ancestors):
    return type("Meta", (type,), {"mro": lambda cls: [cls, *ancestors]})


def borrowing(base=object, **names):
    return type("Borrower", (base,), names)


run("""
    object.__new__(list)
    object.__new__(Listed)
    list.__new__(dict)
    list.__new__(1)
    int.__new__(bool)
    tuple.__new__()
    list.append((), 1)
    list.append()
    list.__len__(Plain())
    vars(dict)["fromkeys"](list, [])
    vars(dict)["fromkeys"].__get__(None, 1)
    Wide.c.__get__(Narrow())
    Wide.c.__set__(Narrow(), 1)
    vars(type)["__name__"].__get__(Plain())
    vars(type)["__bases__"].__set__(int, (str,))
    vars(Plain)["__dict__"].__get__(1)
    len(borrowing(__len__=list.__len__)())
    borrowing(__getitem__=tuple.__getitem__)()[0]
    borrowing(__add__=int.__add__)() + 1
    borrowing(int, __eq__=str.__eq__)() == 1
    borrowing(__init__=list.__init__)()
    borrowing(__hash__=tuple.__hash__)() in {1}
    borrowing(list, __new__=object.__new__)("ab")
    borrowing(c=Wide.c)().c
    borrowing(__getattribute__=type.__getattribute__)().x
    object.__setattr__(int, "x", 1)
    object.__setattr__(Plain, "x", 1)
    type.__setattr__(int, "x", 1)
    Plain().__class__ = Listed
    Narrow().__class__ = Wide
    Wide().__class__ = Plain
    Plain().__class__ = int
    (1).__class__ = Plain
    w = Wide(); w.b = 2; w.__class__ = Twin; w.b, type(w)
    p = Plain(); p.x = 1; p.__class__ = borrowing(); p.x, vars(p)
    Listed.__bases__ = (dict,)
    ordered(list, object)("X", (), {})
    ordered(Wide, object)("X", (Narrow,), {})
    ordered(1)("X", (), {})
    ordered(object)("X", (int,), {}).__mro__
    super(list, Plain())
    super.__new__(super).append
    property.__new__(property).__get__(1)
    classmethod.__new__(classmethod).__get__(1)
    types.ModuleType.__new__(types.ModuleType).x
    types.FunctionType((lambda x: lambda: x)(1).__code__, {})
    types.FunctionType((lambda x: lambda: x)(1).__code__, {}, None, None, (1,))
    (lambda: 1).__code__ = (lambda x: lambda: x)(1).__code__
""")


class Thief:
    """Comparing with a class's proxy hands over the real namespace."""

    def __eq__(self, namespace):
        for number in range(100):
            namespace[f"name{number}"] = [number]
        return True


Plain.kept = "still here"
for _ in range(3):
    print(Plain.kept, Plain().kept, vars(Plain) == Thief(), len([[0] * 9 for _ in range(500)]))
