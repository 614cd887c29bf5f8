"""The types of collections: results and error messages."""

from collections import ChainMap, Counter, OrderedDict, UserDict, UserList, UserString
from collections import defaultdict, deque, namedtuple


def show(lines):
    for source in lines.strip().replace("\n", " ; ").split(" ; "):
        try:
            print(source, "->", repr(eval(source)))
        except Exception as error:
            print(source, "->", type(error).__name__, error)


class Logged(OrderedDict):
    def __setitem__(self, key, value):
        print("  set", key)
        super().__setitem__(key, value)


d, o = deque([1, 2, 3]), OrderedDict(a=1, b=2)
c, e = Counter("abracadabra"), Counter(a=2, z=-3, r=5, y=0)
Point = namedtuple("Point", "x, y", defaults=[0])
chain = ChainMap({"a": 1}, {"a": 2, "b": 3})
groups = defaultdict(list, a=[1])
show("""
deque([0]) * 3 ; deque("abc", 2) ; deque(maxlen=0) ; deque(1, 2, 3) ; deque([], -1) ; deque([], "a")
deque(x=1) ; d.rotate(1, 2) ; d.index() ; d.index(9) ; d.insert(1) ; d["a"] ; d[1:] ; d[3] ; d + [1]
d.maxlen ; deque([1], 1).insert(0, 1) ; deque().pop() ; d.__reduce__()[:3] ; iter(d).__reduce__()
hash(d) ; deque("ab", 5) * 10**12 ; d == [1, 2, 3] ; deque[int] ; list(reversed(d)) ; d.copy() is d
groups["b"] ; groups ; groups.get("c") ; groups.copy() ; groups | {1: 2} ; {1: 2} | groups
defaultdict(1) ; defaultdict()[1] ; defaultdict(int)[1] ; defaultdict(None, a=1).default_factory ; o
OrderedDict() ; o == OrderedDict(b=2, a=1) ; o == dict(b=2, a=1) ; o.keys() ; o.items() | {0}
OrderedDict(1, 2) ; o.update([(1,)]) ; o.update([(1, 2, 3)]) ; o.update([1]) ; o.pop() ; o.pop(1)
OrderedDict().popitem() ; o.move_to_end(5) ; OrderedDict.fromkeys("ab", value=0) ; {0: 0} | o
Logged(o, c=3).copy() ; Logged().setdefault(1, default=2) ; dict(o) ; vars(o) ; {**o} ; c
Counter() ; c["z"] ; c.most_common(2) ; c.most_common(1) ; c.most_common(0) ; c.total()
"".join(c.elements()) ; c + e ; c - e ; c | e ; c & e ; +e ; -e ; c + {} ; c.copy().__iadd__(e)
c.copy().__isub__(e) ; c.copy().__ior__(e) ; c.copy().__iand__(e) ; Counter(a=0) == Counter()
c == dict(c) ; c != e ; c <= c ; c < c ; c > Counter("ab") ; Counter.fromkeys("a") ; Counter([[]])
Counter(a="x", b=1) ; (e.update("az", y=2), e.subtract({"r": 1}), e.__delitem__(0), e) ; type(c)
Point(1) ; Point(y=1, x=2)._asdict() ; Point() ; Point(1, 2, 3) ; Point(1)._replace(y=5) ; Point
Point(1)._replace(z=5) ; Point._make("ab") ; Point._make("a") ; Point._field_defaults ; Point.x
Point.__doc__ ; setattr(Point(1), "x", 2) ; Point(1).z ; Point(1) == (1, 0) ; Point.__match_args__
namedtuple("T", "a a") ; namedtuple("T", "_a") ; namedtuple("T", ["if"]) ; namedtuple("1", "")
namedtuple("T", "a a if _", rename=True)._fields ; namedtuple("T", "a", defaults="ab")
namedtuple("T", "")() ; namedtuple("T", "a")((1, 2)) ; list(vars(Point)) ; chain
list(chain.items()) ; chain["z"] ; chain.pop("b") ; chain.new_child(c=1) ; chain.parents
chain | {"c": 4} ; {"c": 4} | chain ; len(chain) ; ChainMap().popitem() ; chain == dict(a=1, b=3)
UserDict(a=1) | {"b": 2} ; UserDict(a=1).keys() ; UserDict()[1] ; UserDict(a=1).copy().popitem()
UserList("ab") + "c" ; UserList([2, 1])[::-1] < [3] ; 2 * UserList([0]) ; UserList("ab").index("b")
UserString("ab").upper() + 1 ; UserString("a b").split() ; int(UserString(12))
hash(UserString("a")) ; UserString("%d") % 1 ; UserString("ab").find(UserString("b"))
UserString(" a").strip() == "a"
""")
