"""Special methods: who is asked for an operator, in what order, and what is refused."""

import operator

def run(lines):
    """Runs each line, and prints its value or its error."""
    for line in filter(None, map(str.strip, lines.splitlines())):
        try:
            print(line, end=" -> ")
            exec(compile(line + "\n", "<line>", "single"), globals())
        except Exception as error:
            print(type(error).__name__, error)


def noting(name, result):
    def method(self, *others):
        print(f"{type(self).__name__}.{name}", end=" ")
        return result

    return method


def make(name, bases, **results):
    return type(name, bases, {f"__{key}__": noting(key, value) for key, value in results.items()})


state = 12345


def pick(options):
    global state
    state = (state * 1103515245 + 12345) % 2**31
    return options[(state >> 8) % len(options)]


def random_class(name, base, methods):
    answers = {method: pick([NotImplemented, NotImplemented, name]) for method in methods}
    return make(name, (base,), **{key: answers[key] for key in methods if pick([0, 1])})


for methods, operations in [
    (["add", "radd", "iadd"], [operator.add, operator.iadd]),
    (["mul", "rmul", "imul"], [operator.mul, operator.imul]),
    (["or", "ror", "ior"], [operator.or_, operator.ior]),
    (["lt", "gt", "eq", "ne"], [operator.lt, operator.eq, operator.ne]),
]:
    for _ in range(40):
        root = pick([object, int, float, list, tuple, str, set, dict])
        A = random_class("A", root, methods)
        B = random_class("B", pick([A, A, root, object]), methods)
        for _ in range(4):
            left, right = pick([A, B, root, int])(), pick([A, B, root, list])()
            operation = pick(operations)
            print(root.__name__, operation.__name__, type(left), type(right), end=": ")
            try:
                print(type(operation(left, right)).__name__)
            except TypeError as error:
                print(error)

run("""
    pow(make("P", (), pow=1)(), 2, 3)
    pow(2, make("P", (), rpow=1)(), 3)
    divmod(1, make("D", (), rdivmod=1)())
    divmod(object, 1)
    print >> 1
    -make("N", (), neg=1)(), +make("N", (int,), neg=1)(4)
    ~make("N", (), neg=1)()
    abs("")
    [0] * make("I", (), index=2)()
    [0] * 2.0
    [0] * 2**70
    bool(make("T", (), bool=1)())
    bool(make("T", (), len=0)())
    len(make("L", (), len=-1)())
    len(make("L", (), len=2**70)())
    len(make("L", (), len="")())
    [hash(make("H", (), hash=value)()) for value in (-1, 2**63 - 1, 2**80, True)]
    hash(make("H", (), hash=1.0)())
    hash(make("E", (), eq=True)())
    repr(make("R", (), repr=1)())
    str(make("S", (), str=None)())
    format(make("F", (), format=1)())
    format(make("F", (), str="text")(), ">9")
    ascii(make("R", (), repr="\\xe9\\u20ac\\U0001f600")())
    iter(make("I", (), iter=1)())
    iter(type("I", (list,), {"__iter__": None})())
    1 in type("C", (list,), {"__contains__": None})()
    1 in make("G", (), getitem=1)()
    1 in object()
    del make("S", (), setitem=None)()[0]
    del (1,)[0]
    del (1,)[:]
    object()[0] = 1
    int[0]
    make("I", (), init=1)()
    make("C", (), call=5)()(1, 2)
    list(make("H", (), length_hint=-1, iter=iter(()))())
    dir(make("D", (), dir="ba")())
    (1).__add__(1.0), (1).__rsub__(5), (2).__pow__(3, 5), [1].__rmul__(2), [1].__iadd__((2,))
    (1).__add__()
    (1).__pow__()
    [].__setitem__(0)
    [].__len__(x=1)
    int.__add__("", 1)
    int.__add__()
    iter(()).__next__()
    list.__hash__, int.__add__, list.append, vars(dict)["fromkeys"], int.real, complex.real
""")


class Late:
    pass


class Later(Late):
    pass


for _ in range(2):
    run("""
        Later() + 1
        len(Later())
        Late.__add__ = Late.__len__ = lambda *operands: len(operands)
        Later() + 1, len(Later())
        del Late.__add__, Late.__len__
    """)
