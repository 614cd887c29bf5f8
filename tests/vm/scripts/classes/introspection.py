"""inspect, warnings, keyword, gc and __future__."""

import __future__

import functools
import gc
import inspect
import keyword
import warnings

def run(lines):
    """Runs each line, and prints its value or its error."""
    for line in filter(None, map(str.strip, lines.splitlines())):
        try:
            print(line, end=" -> ")
            exec(compile(line + "\n", "<line>", "single"), globals())
        except Exception as error:
            print(type(error).__name__, error)


def decorated(function):
    return functools.wraps(function)(lambda *args, **kwargs: function(*args, **kwargs))


@decorated
def sample(a, b: int = 1, /, c: "str" = "(", *rest, d, e=None, **more) -> list[int]:
    """First line.

    Second line.
    """
    text = """
not the end"""
    # The last line of its source.


class Outer:
    class Inner:
        def __init__(self, x, *, y=2): ...

        def method(self, z):
            "Inherited."

    def walk(self):
        yield inspect.currentframe().f_back.f_code.co_name, inspect.stack()[0].function


class Child(Outer.Inner):
    def method(self, z): ...


def caught(*filters, category=UserWarning):
    with warnings.catch_warnings(record=True) as log:
        for arguments in filters:
            warnings.simplefilter(*arguments)
        for text in "aab":
            warnings.warn(text, category)
    return [(str(entry.message), entry.category, entry.lineno) for entry in log]


run("""
    signature = inspect.signature(sample); signature, signature.parameters["d"].kind
    bound = signature.bind(1, 2, 3, 4, d=5, z=6); bound, bound.args, bound.kwargs
    bound = signature.bind_partial(1); bound.apply_defaults(); bound
    signature.bind(1)
    signature.bind(a=1)
    signature.bind(1, 2, 3, c=4)
    inspect.signature(Child), inspect.signature(Child(1).method), inspect.signature(Outer)
    inspect.signature(functools.partial(sample, 1, c=2))
    inspect.signature(1)
    inspect.Parameter("a b", 1)
    inspect.Signature(list(signature.parameters.values())[::-1])
    inspect.getfullargspec(sample.__wrapped__), inspect.getfullargspec(Child(1).method).args
    inspect.getdoc(sample), inspect.getdoc(Child.method), inspect.getdoc(Outer)
    inspect.getsourcelines(sample), inspect.getsource(Outer.Inner)
    inspect.getsource(decorated(len).__code__)
    [name for name, _ in inspect.getmembers(Child, inspect.isfunction)], inspect.getmro(Child)
    inspect.isgeneratorfunction(Outer().walk), inspect.isbuiltin(len), inspect.isroutine(len)
    w = Outer().walk(); inspect.getgeneratorstate(w), next(w), inspect.getgeneratorstate(w)
    inspect.getattr_static(Child(1), "absent", 0), inspect.get_annotations(sample, eval_str=True)
    caught(), caught(["always"]), caught(["ignore"]), caught(["once"]), caught(["module"])
    caught(category=DeprecationWarning), caught(category=ImportWarning)
    caught(["error", UserWarning])
    warnings.warn("x", int)
    warnings.simplefilter("loud")
    keyword.kwlist, keyword.iskeyword("match"), keyword.issoftkeyword("match")
    gc.disable(), gc.isenabled(), gc.enable(), gc.set_threshold(5), gc.get_threshold()
    __future__.annotations, __future__.all_feature_names
""")
for _ in range(2):
    warnings.warn("shown once")
