"""Attribute lookup: descriptors, hooks, super, and the attributes of functions and modules."""

import copy
import types

def run(lines):
    """Runs each line, and prints its value or its error."""
    for line in filter(None, map(str.strip, lines.splitlines())):
        try:
            print(line, end=" -> ")
            exec(compile(line + "\n", "<line>", "single"), globals())
        except Exception as error:
            print(type(error).__name__, error)


class NonData:
    def __get__(self, instance, owner):
        return "descriptor", instance is None, owner.__name__


class Data(NonData):
    def __set__(self, instance, value):
        print("set", value)


class Base:
    count = 0
    weak, strong = NonData(), Data()

    @property
    def size(self):
        "How big."
        return self._size

    @size.setter
    def size(self, value):
        self._size = value

    @classmethod
    def make(cls):
        return cls.__name__

    @staticmethod
    def plain(x: int = 1):
        return x

    @classmethod
    @property
    def chained(cls):
        return cls

    def chain(self):
        return ["Base"]


class Left(Base):
    def chain(self):
        return ["Left", *super().chain()]

    def lost(self):
        del self
        return super()


class Right(Base):
    def chain(self):
        return ["Right", *super().chain(), super().make()]

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return f"no {name}"


class Both(Left, Right):
    def __repr__(self):
        return "both"


class Watched:
    def __getattribute__(self, name):
        print("get", name)
        return object.__getattribute__(self, name)

    def __setattr__(self, name, value):
        super().__setattr__(name, [value])


def outer(a, b=2, /, c=3, *d, e=4, **f):
    local = a
    return lambda: local + b


class Stateful:
    __slots__ = ("a", "__b", "__dict__")


both = Both()
run("""
    vars(both).update(weak=1, strong=2); both.weak, both.strong, Both.weak
    both.strong = 3
    del both.strong
    both.size, both.other
    both.size = 4; both.size, Base.size.__doc__, Base.size.fdel
    del both.size
    Base().size
    both.make(), both.plain(), Both.chained, both.chain(), vars(Base)["plain"](5)
    vars(vars(Base)["plain"])
    both.make, both.chain, both.chain == both.chain, both.chain == Both().chain
    both.chain.__name__, both.chain.__func__.__qualname__, both.chain.__self__
    both.chain.x = 1
    hash(both.chain) == hash(both.chain), [].append == [].append, len.__qualname__
    super(Left, both), super(Left, Both).chain(both), super(Left), super(Left, both).__thisclass__
    super(Left).__get__(both).chain()
    super(Left, both).absent
    both.lost()
    super()
    (lambda self: super())(1)
    w = Watched(); w.x = 1; w.x
    isinstance(w, int)
    isinstance(1, (str, (float, int))), issubclass(bool, int | str), isinstance(None, int | None)
    isinstance(1, 1)
    issubclass(1, int)
    issubclass(int, 1)
    isinstance(type("Liar", (), {"__class__": int})(), int)
    both.__dict__ = {"fresh": 1}; both.fresh, [name for name in dir(both) if name[0] != "_"]
    both.__dict__ = 1
    e = ValueError(); e.x = 1; vars(e)
    code = outer.__code__; code.co_varnames, code.co_cellvars, code.co_nlocals, code.co_flags
    code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_name
    inner = outer(1); inner.__code__.co_freevars, [cell.cell_contents for cell in inner.__closure__]
    inner.__closure__[0].cell_contents = 10; inner(), inner.__qualname__, inner.__module__
    outer.__defaults__ = (7, 8, 9); outer()(), outer.__kwdefaults__
    outer.__defaults__ = []
    outer.__name__ = 1
    outer.__globals__ = {}
    f = lambda: 1; f(); f.__code__ = (lambda: 2).__code__; f()
    types.FunctionType((lambda x: x + y).__code__, {"y": 1}, "g", (2,))()
    types.CellType(1) < types.CellType(2), types.CellType() == types.CellType()
    types.CellType().cell_contents
    m = types.ModuleType("m", "doc"); m.x = 1; m, vars(m)
    m.y
    m.__getattr__ = str.upper; m.y
    n = types.SimpleNamespace(b=1, a=[]); n.a.append(n); n, n == copy.copy(n)
    s = Stateful(); s.a = 1; s.z = 2; s.__getstate__(), s.__reduce_ex__(2)[1:], copy.copy(s).a
    s.__reduce_ex__(1)
    Base().__reduce__()[1:], type("L", (list,), {})([1]).__reduce_ex__(1)[1]
    outer.__reduce_ex__(2)
""")

try:
    print(both._hidden)
except AttributeError as error:
    print(error.name, error.obj)

for step in range(6):
    Base.count += 1
    if step == 3:
        Left.count = NonData()
    print(both.count, Both.count, Right.count)
