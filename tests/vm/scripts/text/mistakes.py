"""What str, bytes, bytearray and memoryview say to wrong arguments."""

import sys

ARGUMENTS = [(), (1,), ("a",), (b"a",), (None,), (1.5,), ("a", 1), (b"a", "a"), (1, 1), (300,)]
ARGUMENTS += [("a", "a", "a"), (b"a", b"a", 1.5), (1, 2, 3, 4), ((1,),), ([b"a", 1],)]
OPERATORS = """__add__ __mod__ __getitem__ __setitem__ __delitem__ __contains__ __iadd__
__format__ __getnewargs__ __bytes__""".split()
# The step through the combinations; 1 tries them all.
STRIDE = int(sys.argv[1]) if len(sys.argv) > 1 else 3


def show(label, function, *args, **keywords):
    try:
        result = ascii(function(*args, **keywords))[:80]
    except Exception as error:
        result = f"{type(error).__name__}: {error}"
    print(label, result)


for make in (lambda: "a b", lambda: b"a b", lambda: bytearray(b"a b")):
    kind = type(make())
    print(dir(kind))
    names = [name for name in dir(kind) if name[0] != "_" or name in OPERATORS]
    for index, name in enumerate(names):
        for args in ARGUMENTS[index % STRIDE :: STRIDE]:
            if not (name.endswith("code") and args[:1] == ("a",)):
                call = eval(f"lambda s, a, b, c, d: s.{name}({', '.join('abcd'[: len(args)])})")
                show(f"{kind.__name__}.{name}{args}", call, make(), *(*args, 0, 0, 0, 0)[:4])
        show(name, eval(f"lambda s: s.{name}(wrong=1)"), make())
    for args in [*ARGUMENTS, (-1,), ([256],), ("é", "ascii"), (b"\xff", "utf-8"), (10**30,)]:
        if args[1:2] != ("a",):
            show(kind.__name__, kind, *args)
    for keyword in ("encoding", "errors", "object", "source"):
        show(kind.__name__, kind, **{keyword: "ascii"})
        show(kind.__name__, kind, "a", **{keyword: "ascii"})

show("encode", "é".encode, "ascii", "no such handler")
show("encode", "é".encode, "ascii\0")
show("repeat", "ab".__mul__, 2**62)
show("repeat", b"ab".__mul__, 2**62)
for table in ({97: None}, {97: "xy"}, {97: 1.5}, {97: -1}, {97: 0x1F600}, "x" * 98):
    show("translate", "abé".translate, table)
for args in [({"ab": 1},), ({1.5: 1},), ({"a": 1, 2: 3},), ("ab", "c"), ("ab", "cd", "a")]:
    show("maketrans", str.maketrans, *args)
for digits in ("1", "1 2", " 1a  Ff ", "1g", "12é"):
    show("fromhex", bytearray.fromhex, digits)

data = bytearray(range(8))
with memoryview(data) as view, view[1::2] as odd, view.cast("h") as shorts:
    odd[1:3] = b"xy"
    shorts[-1] = -2
    print(data, odd.tolist(), bytes(odd), odd.strides, odd.contiguous, shorts.nbytes, view == data)
    for key, value in [(9, 1), (0, 256), (0, "a"), ("a", 1), (slice(2), b"a")]:
        show("view", view.__setitem__, key, value)
    show("hash", view.__hash__)
    show("cast", shorts.cast, "i")
show("released", view.tobytes)
data.append(1)
show("readonly", memoryview(b"a").__setitem__, 0, 1)
show("memoryview", memoryview, "a")
print(b"-".join([memoryview(b"ab")[1:], data]), hash(memoryview(b"ab")) == hash(b"ab"))
