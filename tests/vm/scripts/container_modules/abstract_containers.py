"""collections.abc: which built-ins belong, and the methods that subclasses gain."""

from array import array
from collections import OrderedDict, abc, deque


def show(lines):
    for source in lines.strip().replace("\n", " ; ").split(" ; "):
        try:
            print(source, "->", repr(eval(source)))
        except Exception as error:
            print(source, "->", type(error).__name__, error)


class Letters(abc.MutableSequence):
    def __init__(self, items):
        self.items = list(items)

    def __getitem__(self, index):
        return self.items[index]

    def __setitem__(self, index, value):
        self.items[index] = value

    def __delitem__(self, index):
        del self.items[index]

    def __len__(self):
        return len(self.items)

    def insert(self, index, value):
        self.items.insert(index, value)


class Table(abc.MutableMapping):
    def __init__(self, **items):
        self.entries = items

    def __getitem__(self, key):
        return self.entries[key]

    def __setitem__(self, key, value):
        self.entries[key] = value

    def __delitem__(self, key):
        del self.entries[key]

    def __iter__(self):
        return iter(self.entries)

    def __len__(self):
        return len(self.entries)


class Members(abc.MutableSet):
    def __init__(self, items):
        self.items = dict.fromkeys(items)

    def __contains__(self, item):
        return item in self.items

    def __iter__(self):
        return iter(self.items)

    def __len__(self):
        return len(self.items)

    def __repr__(self):
        return "".join(self)

    def add(self, item):
        self.items[item] = None

    def discard(self, item):
        self.items.pop(item, None)


samples = [1, "", b"", bytearray(), [], (), {}, set(), frozenset(), range(0), deque(), array("b")]
samples += [{}.keys(), {}.values(), OrderedDict().items(), iter([]), (x for x in ())]
samples += [len, vars(int)]
for name in abc.__all__:
    kind = getattr(abc, name)
    print(name, sorted(kind.__abstractmethods__), [int(isinstance(x, kind)) for x in samples])

for subject in Letters("ab"), Table(a=1):
    match subject:
        case [first, *_] | {"a": first}:
            print("matched", first)

s, t, m = Letters("abca"), Table(a=1), Members("abc")
show("""
s.index("a", 1) ; s.index("z") ; s.count("a") ; "c" in s ; list(reversed(s)) ; s.pop() ; s.reverse()
s.extend(s) ; s.remove("a") ; list(s) ; s.clear() ; len(s) ; abc.Sequence() ; reversed(t) ; hash(t)
t.get("z", 0) ; t.setdefault("b", 2) ; t.update({"c": 3}, d=4) ; t.pop("z") ; t.pop("a")
t.popitem() ; t == dict(c=3, d=4) ; list(t.items()) ; 4 in t.values() ; t.keys() & "cx"
("c", 3) in t.items() ; m & "cb" ; m | "xa" ; m - "a" ; "az" - m ; m ^ "cd" ; m <= set("abcd")
m == set("cab") ; m < "a" ; m.isdisjoint("x") ; m._hash() ; m.__ixor__("ax") ; m.__iand__("xb")
m.pop() ; m.remove("q") ; abc.Callable[[int, str], None] ; abc.Callable[..., int]
abc.Callable[int] ; abc.Mapping[str, int]
""")
