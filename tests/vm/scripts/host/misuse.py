"""Any method with any arguments, on a stream or an exception in any state, returns or raises."""

import io
import sys

state = 1


def pick(choices):
    global state
    state = (state * 1103515245 + 12345) % 2**31
    return choices[(state >> 8) % len(choices)]


def outcome(action, *args):
    try:
        return repr(action(*args))
    except Exception as error:
        return type(error).__name__


with open("seed.txt", "w") as file:
    file.write("one\r\ntwo é\n" * 3)

METHODS = "read readline readlines write seek tell flush readable isatty truncate".split()
SIZES = [(), (0,), (2,), (5,), (40,), (-1,), ("x",), (1, 2, 3)]
for make, pieces in [
    (lambda: io.StringIO("a\r\nb\n", pick([None, "", "\n", "\r\n"])), ["", "x\n", "😀\r", b"x"]),
    (lambda: io.BytesIO(b"a\nb"), [b"", b"x\n", bytearray(3), "x"]),
    (lambda: open("seed.txt", "rb"), [b"x"]),
    (lambda: open("scratch", "w+b"), [b"abc\n", bytearray(b"yz")]),
]:
    for _ in range(6):
        stream, log = make(), []
        for step in range(25):
            name = "close" if step == 21 else pick(METHODS)
            args = (pick(pieces),) if name == "write" else pick(SIZES[: 1 if step == 21 else None])
            log.append(f"{name}{args}={outcome(getattr(stream, name), *args)}")
        print(*log)

for kind in io.StringIO, io.BytesIO, io.TextIOWrapper, io.BufferedReader, io.FileIO:
    bare = kind.__new__(kind)
    print([outcome(getattr(bare, name)) for name in ("read", "readline", "tell")])

for kind in OSError, SyntaxError, UnicodeEncodeError, UnicodeDecodeError, ImportError, KeyError:
    error = kind.__new__(kind)
    for name in "args filename lineno msg start end encoding reason".split():
        outcome(setattr, error, name, pick([None, -1, 2**70, "text", (1, 2)]))
        print(outcome(str, error), end=" ")
    print(outcome(error.__reduce__))
print(sys.exc_info())
