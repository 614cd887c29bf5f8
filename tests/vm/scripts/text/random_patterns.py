"""Seeded regular expressions, well formed and not. An argument sets the number of rounds."""

import re
import warnings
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


warnings.simplefilter("error")
ATOMS = [*"aaabbc.A é", r"\w", r"\W", r"\d", r"\s", "[ab]", "[^a]", "[a-c1]", r"[^\sb]", "\n"]
ANCHORS = ["^", "$", r"\b", r"\B", r"\A", r"\Z", r"\1", r"\2", ""]
REPEATS = ["*", "+", "?", "{2}", "{,2}", "{1,3}", "{2,}", "{0}"]
OPENINGS = ["(", "(", "(", "(?:", "(?:", "(?=", "(?!", "(?<=", "(?<!", "(?>", "(?i:"]
JUNK = [*"()()[]{}\\\\*+?|^-,&:<>=!#PagxNu0178 iLs", "(?", "(?P", "(?P<n>", "\\g<", "é"]


def expression(depth):
    result = ""
    for _ in range(rng.randint(1, 3)):
        roll = rng.random()
        if roll < 0.12:
            result += rng.choice(ANCHORS)
            continue
        nested = depth and roll < 0.5
        result += (
            rng.choice(OPENINGS) + expression(depth - 1) + ")" if nested else rng.choice(ATOMS)
        )
        if rng.random() < 0.45:
            result += rng.choice(REPEATS) + rng.choice(
                ["", "", "", "?", "?", "" if nested else "+"]
            )
    return result + "|" + expression(depth - 1) if depth and rng.random() < 0.3 else result


def details(match):
    return match and (match.regs, match.lastindex)


def search(source, flags, subject, start, end):
    pattern = re.compile(source, flags)
    return (
        [details(match) for match in pattern.finditer(subject, start, end)],
        details(pattern.match(subject, min(start, end))),
        details(pattern.fullmatch(subject)),
        pattern.findall(subject),
        pattern.split(subject, start),
        pattern.subn(r"<\g<0>>", subject),
    )


for _ in range(ROUNDS):
    flags = rng.choice([0, 0, 0, 2, 8, 16, 64, 256])
    subject = text("aaabbcAÉé1 \n", 8)
    source = expression(2)
    if rng.random() < 0.1:
        source = f"({source})?(?(1){expression(0)}|{expression(0)})"
    show(search, source, flags, subject, rng.choice([0, 0, 1, 3]), rng.choice([99, 99, 4]))
    junk = text(JUNK, 7)
    show(re.compile, rng.choice([junk, junk, junk.encode()]), flags)
    show(re.sub, "(?P<a>x)(y)?", text([*"\\\\\\ag<>012789 ", "\\g<"], 6), "-x-")
