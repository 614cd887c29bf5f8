"""Making classes: bases, metaclasses, hooks and __slots__."""

import types

def run(lines):
    """Runs each line, and prints its value or its error."""
    for line in filter(None, map(str.strip, lines.splitlines())):
        try:
            print(line, end=" -> ")
            exec(compile(line + "\n", "<line>", "single"), globals())
        except Exception as error:
            print(type(error).__name__, error)


class Meta(type):
    @classmethod
    def __prepare__(mcls, name, bases, **options):
        print("prepare", name, bases, options)
        return {"prepared": True}

    def __new__(mcls, name, bases, namespace, **options):
        print("new", list(namespace))
        return super().__new__(mcls, name, bases, namespace, **options)

    def __call__(cls, *args):
        print("call", args)
        return super().__call__()

    def __len__(cls):
        return 3

    @property
    def shouted(cls):
        return cls.__name__.upper()


class Named:
    def __set_name__(self, owner, name):
        print("named", owner.__name__, name, 1 / len(name[1:]))


class Base(metaclass=Meta):
    "Its text."

    def __init_subclass__(cls, colour=None, **rest):
        print("subclass", cls, colour)
        super().__init_subclass__(**rest)

    def __class_getitem__(cls, item):
        return cls, item


class Derived(Base, colour="red"):
    ab = Named()

    def owner(self):
        return __class__


class Stand:
    def __mro_entries__(self, bases):
        return (dict,)


class Slotted:
    __slots__ = ("b", "a", "__c")


class Plain:
    pass


class Other:
    pass


run("""
    len(Derived), Derived.shouted, Derived[1], Derived(1).owner(), Base.__doc__, Derived.__doc__
    list(vars(Derived)), list(vars(Plain)), list(vars(Slotted)), Base.__subclasses__()
    class C(Base, size=1): pass
    class C: a = Named()
    class C(Stand()): pass
    C.__bases__, len(C.__orig_bases__)
    class C(1): pass
    class C(bool): pass
    class C(int, str): pass
    class C(OSError, SyntaxError): pass
    class C(KeyError, OSError): pass
    class C(Plain, Plain): pass
    class C(object, Plain): pass
    class C(Base, metaclass=type("Rival", (type,), {})): pass
    class C(metaclass=lambda *parts: parts[:2]): pass
    C
    class C: __qualname__ = 1
    class C: __slots__ = (1,)
    class C: __slots__ = ("a b",)
    class C: __slots__ = ("a",); a = 1
    class C(int): __slots__ = ("a",)
    class C(Plain): __slots__ = ("__dict__",)
    class C(Plain): __slots__ = ("__weakref__",)
    class C(Slotted, type("S", (), {"__slots__": "x"})): pass
    class C(Slotted, Plain): __slots__ = "d"
    c = C(); c.a = c.d = c.e = 1; vars(c), c.a, c.d
    class C(list): __slots__ = ("x", "y")
    c = C("ab"); c.y = 2; c.append(c.y); c
    Slotted().a
    Slotted().z = 1
    del Slotted().a
    type("a\\0", (), {})
    type(1, 2)
    type("a", [], {})
    type("a", (Stand(),), {})
    Plain(1)
    object.__new__(Plain, 1)
    Plain().__init__(1)
    type(iter(()))()
    Plain.__name__ = "Renamed"; Plain.__qualname__ = "In.Plain"; Plain.__module__ = "m"; Plain
    Plain.__name__ = 1
    del Plain.__name__
    del Plain.absent
    Plain.__mro__ = ()
    Plain.__annotations__, "__annotations__" in vars(Plain)
    int.x = 1
    class C(Plain): pass
    C.__bases__ = (Other,); C.__mro__, Plain.__subclasses__().count(C), Other.__subclasses__()
    Other.__bases__ = (C,)
    C.__bases__ = ()
    C.__bases__ = (Slotted,)
    types.new_class("N", (Stand(),), {}, lambda names: names.update(a=1)).__mro__
    types.prepare_class("N", (Base,), {"x": 1})
""")

# The order of random hierarchies, or why there is none.
state = 99
classes = []
for number in range(120):
    bases = []
    for _ in range(min(len(classes), 3)):
        state = (state * 1103515245 + 12345) % 2**31
        bases += [classes[(state >> 8) % len(classes)]] * (state >> 20 & 3 != 0)
    try:
        classes.append(type(f"K{number}", tuple(bases), {}))
        print(*[ancestor.__name__ for ancestor in classes[-1].__mro__])
    except TypeError as error:
        print(error)
