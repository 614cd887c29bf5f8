"""json, csv, base64, struct and textwrap on seeded input. An argument sets the number of rounds."""

import base64
import csv
import json
import struct
import textwrap
import random
import sys

rng = random.Random(7)
ROUNDS = int(sys.argv[1]) if len(sys.argv) > 1 else 150


def show(function, *args, **keywords):
    try:
        result = function(*args, **keywords)
    except Exception as error:
        result = type(error).__name__, str(error)
    print(ascii((getattr(function, "__name__", ""), args, keywords, result)))


def text(pieces, most):
    return "".join(rng.choice(pieces) for _ in range(rng.randrange(most + 1)))


def document(depth):
    roll = rng.random()
    if depth and roll < 0.25:
        return [document(depth - 1) for _ in range(rng.randrange(4))]
    if depth and roll < 0.5:
        return {document(0): document(depth - 1) for _ in range(rng.randrange(4))}
    words = text('a"\\/\n\x01\x7fé😀\ud800', 4)
    return rng.choice([words, words, None, True, -3, 10**25, 0.1, 1e22, float("inf"), (), b""])


def in_pieces(value, **settings):
    return list(json.JSONEncoder(**settings).iterencode(value))


def read(lines, **settings):
    reader = csv.reader(lines, **settings)
    return [(row, reader.line_num) for row in reader]


class Echo:
    def write(self, line):
        return line


def write(row, **settings):
    return csv.writer(Echo(), **settings).writerow(row)


def choose(**options):
    return {name: rng.choice(values) for name, values in options.items() if rng.random() < 0.35}


JSON = [*'[]{}",: \n\\u-01.e+', "null", "NaN", '"a"', '"k":', "\\ud83d", "\\ude00", "é", "true"]
NUMBERS = [
    0,
    1,
    -1,
    127,
    255,
    256,
    -129,
    40000,
    70000,
    2**31,
    2**63,
    2**64,
    1.5,
    1e-7,
    1e39,
    b"ab",
    b"c",
]

for _ in range(ROUNDS):
    value = document(3)
    settings = choose(
        indent=[0, 2, "\t"], sort_keys=[True], ensure_ascii=[False], skipkeys=[True],
        allow_nan=[False], separators=[(";", "=")],
    )  # fmt: skip
    show(json.dumps, value, **settings)
    show(in_pieces, value, **settings)
    show(json.loads, json.dumps(value, skipkeys=True, default=repr, indent=rng.choice([None, 1])))
    show(json.loads, text(JSON, 8), **choose(strict=[False], object_pairs_hook=[list]))

    settings = choose(
        quoting=range(4), escapechar=["\\"], doublequote=[False], skipinitialspace=[True],
        strict=[True], delimiter=[" "], lineterminator=["\n"], quotechar=[None, "1"],
    )  # fmt: skip
    show(read, [text('a1,,"" \\', 6) + text("\r\n", 2) for _ in range(2)], **settings)
    show(
        write,
        [rng.choice([text('a," \\\n\r', 3), 1, None]) for _ in range(3)][rng.randrange(4) :],
        **settings,
    )

    data = rng.randbytes(rng.randrange(12))
    base = rng.choice(["b64", "b32", "b32hex", "b16", "b85", "urlsafe_b64"])
    encode, decode = getattr(base64, base + "encode"), getattr(base64, base + "decode")
    show(encode, data)
    show(decode, encode(data))
    show(decode, text("AAB7a==~", 9))
    show(base64.b64decode, text("AAB7==~", 6), validate=True)

    layout = text("<>=@", 1) + text("bBhHiIlLqQnPefd?cspx2 ", 3)
    show(struct.calcsize, layout)
    show(struct.pack, layout, *rng.sample(NUMBERS, rng.randint(1, 2)))
    show(struct.unpack_from, layout, data, rng.randint(-3, 3))

    prose = text([*"ab1-- .\t\n_", "word", "well-known", "--", " ", "? "], 16)
    settings = choose(
        initial_indent=["* "], subsequent_indent=["  "], fix_sentence_endings=[True],
        max_lines=[1, 2],
        break_long_words=[False], drop_whitespace=[False], break_on_hyphens=[False],
        replace_whitespace=[False], placeholder=["~", " ~"],
    )  # fmt: skip
    show(textwrap.wrap, prose, rng.randint(3, 14), **settings)
    show(textwrap.dedent, text(["\n ", "\n\t", "\n", " ", "a"], 9))
    show(textwrap.indent, prose, "> ")
