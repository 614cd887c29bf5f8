"""Every encoding with every error handler, on seeded input. An argument sets the rounds."""

import warnings
import random
import sys

rng = random.Random(7)
ROUNDS = int(sys.argv[1]) if len(sys.argv) > 1 else 600


def show(function, *args, **keywords):
    try:
        result = function(*args, **keywords)
    except Exception as error:
        result = type(error).__name__, str(error)
    print(ascii((getattr(function, "__name__", ""), args, keywords, result)))


def text(pieces, most):
    return "".join(rng.choice(pieces) for _ in range(rng.randrange(most + 1)))


warnings.simplefilter("ignore")
ENCODINGS = """utf-8 UTF8 ascii latin-1 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le
utf-32-be unicode_escape raw_unicode_escape""".split()
HANDLERS = """strict ignore replace backslashreplace xmlcharrefreplace namereplace surrogateescape
surrogatepass""".split()
BYTES = [
    *"a\0\0\x80\xbf\xc2\xe0\xed\xa0\xf0\x90\xf4\xd8\xdc\xff\\x7uN{}\n",
    "\xff\xfe",
    "\xef\xbb\xbf",
]


def outcome(function, *args):
    try:
        return function(*args)
    except UnicodeError as error:
        return error.encoding, error.object, error.start, error.end, error.reason
    except TypeError:
        return "no such handling"


for _ in range(ROUNDS):
    encoding, handler = rng.choice(ENCODINGS), rng.choice(HANDLERS)
    show(outcome, str.encode, text("a\\\né€\ud800\udc80\udcff😀", 4), encoding, handler)
    show(outcome, bytes.decode, text(BYTES, 6).encode("latin-1"), encoding, handler)
