"""The methods of str, bytes and bytearray on seeded input. An argument sets the rounds."""

import random
import sys

rng = random.Random(7)
ROUNDS = int(sys.argv[1]) if len(sys.argv) > 1 else 400


def show(function, *args, **keywords):
    try:
        result = function(*args, **keywords)
    except Exception as error:
        result = type(error).__name__, str(error)
    print(ascii((getattr(function, "__name__", ""), args, keywords, result)))


def text(pieces, most):
    return "".join(rng.choice(pieces) for _ in range(rng.randrange(most + 1)))


ALPHABETS = [
    "ab",
    "ab \t\n\r",
    "aB1 -+_'\"\\",
    "aé \x85\x1cß",
    "a\u0100\u0101\u2028Σǅ'",
    "a😀\u0100 \x01",
]
PLAIN = """lower upper title capitalize swapcase casefold isalpha isalnum isdigit isspace
islower isupper
istitle isascii isidentifier isprintable split rsplit strip lstrip rstrip splitlines expandtabs
__repr__ __len__ __hash__""".split()
WITH_TEXT = """split rsplit strip lstrip rstrip partition rpartition removeprefix removesuffix
__contains__ __add__ __lt__ __eq__ __ge__""".split()
SEARCHES = "find rfind index rindex count startswith endswith".split()


def bound():
    return rng.choice([None, rng.randint(-14, 14), rng.randint(-3, 3), 10**30, -(10**30)])


for _ in range(ROUNDS):
    alphabet = rng.choice(ALPHABETS)
    kind = rng.choice([str, str, str, bytes, bytearray])
    subject, part, other = (
        word if kind is str else kind(word.encode())
        for word in (text(alphabet, 20), text(alphabet, 3), text(rng.choice(ALPHABETS), 2))
    )
    number = rng.randint(-2, 24)
    for name, *args in (
        [rng.choice(PLAIN)],
        [rng.choice(WITH_TEXT), rng.choice([part, other])],
        [rng.choice(SEARCHES), part, bound(), bound()][: rng.randint(2, 4)],
        [rng.choice(["split", "rsplit"]), rng.choice([None, part]), number % 5 - 1],
        ["replace", part, other, number % 5 - 1],
        [rng.choice(["ljust", "rjust", "center"]), number, other[:1]],
        [rng.choice(["zfill", "expandtabs", "splitlines", "__getitem__"]), number],
        ["__mul__", number % 4],
        ["__getitem__", slice(bound(), bound(), bound())],
        ["join", [part, other, subject][: number % 4]],
    ):
        if getattr(kind, name, None):
            show(getattr(kind, name), subject, *args)
    if kind is str:
        # Equal strings must be stored alike, however they were made.
        cut = subject.replace(part, other)[1:-1]
        print(cut == "".join(list(cut)), hash(cut), cut.isascii())
    elif kind is bytearray:
        where = slice(bound(), bound(), rng.choice([1, 1, 2, -1, -3]))
        show(subject.__setitem__, where, rng.choice([part, list(other), subject]))
        show(subject.__delitem__, slice(bound(), bound(), bound()))
        show(subject.insert, number - 12, 65)
        show(subject.pop, number % 5 - 2)
        subject *= number % 3
        subject += part
        print(subject, list(reversed(subject)), subject.hex(":", number % 7 - 3))
