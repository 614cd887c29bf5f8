"""dict, its views, mappingproxy and sets: results and error messages."""


def show(lines):
    for source in lines.strip().replace("\n", " ; ").split(" ; "):
        try:
            print(source, "->", repr(eval(source)))
        except Exception as error:
            print(source, "->", type(error).__name__, error)


class Fallback(dict):
    def __missing__(self, key):
        return [key]


class Keyed:
    def keys(self):
        return "ab"

    def __getitem__(self, key):
        return key * 2


class Bag(set):
    pass


Proxy = type(type.__dict__)
d = {"a": 1, "b": [2]}
loop = {}
loop[1] = loop
loop[2] = loop.values()
show("""
dict(d, c=3) ; dict(Keyed()) ; dict(["ab", [1, 2]]) ; dict([1]) ; dict(["abc"]) ; dict(1) ; loop
dict(1, 2) ; d.update(1, 2) ; d[1, 2] ; d[[]] ; d.get() ; d.pop("z") ; {}.pop([], 0) ; {}.popitem()
d.__delitem__(()) ; {1: 1, 1.0: 2, True: 3} ; dict.fromkeys("ab") ; Fallback.fromkeys({1}, 0)
Fallback()[3] ; Fallback().get(3) ; d | {"a": 0} ; d | [] ; d.copy().__ior__([(1, 2)]) ; d < d
d == dict(b=[2], a=1) ; hash(d) ; d.keys() ; d.items() ; d.values() ; d.keys()[0] ; d.keys().mapping
d.keys() == {"a", "b"} ; d.keys() > {"a"} ; d.items() <= d.items() ; d.keys() < ["a"]
d.values() == d.values() ; ("b", [2]) in d.items() ; "b" in d.items() ; [2] in d.values()
d.items() ^ dict(b=[2], c=3).items() ; d.items() | set() ; d.keys() & 1 ; "ax" - d.keys()
d.keys().isdisjoint("xy") ; hash(d.keys()) ; list(reversed(d.items())) ; type(reversed(d))
iter(d.values()).__reduce__() ; iter(d).__length_hint__() ; type(d.keys())() ; Proxy(d)
str(Proxy(d)) ; Proxy(d)["z"] ; Proxy([]) ; Proxy(d) | {1: 2} ; Proxy(d) == d ; Proxy(d).get("z", 0)
Proxy(d).__ior__({}) ; list(reversed(Proxy(d))) ; hash(Proxy(d)) ; set() ; frozenset() ; Bag()
Bag("a") ; frozenset("a") ; set(1) ; set(1, 2) ; Bag(1, 2) ; set(x=1) ; {[]} ; [] in {1}
{1} in {frozenset({1})} ; {1}.remove({2}) ; {1}.remove((2,)) ; set().pop() ; {1} | [2] ; {1} < [2]
{1} == frozenset({1}) ; frozenset({1}) | {2} ; Bag("a") & {"a"} ; {1}[0] ; {1}.union([2], (3,))
{1, 2}.intersection() ; {1}.issubset(1) ; {1}.add() ; frozenset().add ; hash(frozenset())
hash(frozenset({1, "a"})) ; hash({1}) ; {1}.__reduce__() ; {0, False, 0.0, -1, -2}
""")
