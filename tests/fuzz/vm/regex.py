"""An input is three lines: a pattern, a replacement and a subject."""

import re
import warnings

warnings.simplefilter("ignore")


def exercise(source, replacement, subject):
    try:
        pattern = re.compile(source)
    except (re.error, OverflowError, RecursionError, ValueError):
        return
    repr(pattern)
    first = pattern.search(subject)
    found = list(pattern.finditer(subject))
    assert (first and first.regs) == (found[0].regs if found else None)
    end = 0
    for match in found:
        assert end <= match.start() <= match.end() <= len(subject)
        assert match[0] == subject[match.start() : match.end()]
        match.groups(), match.groupdict(), match.lastgroup
        end = match.end()
    assert len(pattern.split(subject)) == len(found) * (pattern.groups + 1) + 1
    if whole := pattern.fullmatch(subject, 1, len(subject) - 1):
        assert whole.end() == max(len(subject) - 1, 0)
    try:
        assert pattern.subn(replacement, subject)[1] == len(found)
    except (re.error, IndexError):
        pass


def check(data):
    lines = (data.split(b"\n", 2) + [b"", b""])[:3]
    exercise(*[line.decode(errors="surrogateescape") for line in lines])
    if len(data) % 4 == 0:
        exercise(*lines)


check(b"(?i)(a)\n\\1\nA")
check(b"(\n\n")
