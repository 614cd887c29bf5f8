"""The line that an error is charged to when a construct spans several, and the carets of a
traceback."""

SOURCES = [
    "(1 +\n 2 +\n None)",
    "(good\n .upper()\n .missing\n .lower())",
    "(good\n .split(\n  1, 2, 3))",
    "print(1,\n unknown,\n 3)",
    "[1,\n 2][\n 5]",
    "if (good and\n good <\n 1): pass",
    "for x in (\n 1): pass",
    "(a,\n b) = (\n good)",
    "(good\n .attribute) += 1",
    "with (\n good): pass",
    "@len\n@str\n@int\ndef f(): pass",
    "class A(\n 1): pass",
    "assert (\n good == 1), (\n 'why')",
    "assert (\n not good)",
    "[x\n for x in good\n for y in 1]",
    "f'''\n{good}\n{unknown}'''",
    "try:\n 1 // 0\nexcept (\n 1): pass",
    "match good:\n case [\n  1]: pass\n case len(\n  ): pass",
]
for source in SOURCES:
    try:
        exec(source, {"good": "text"})
    except Exception as error:
        lines, entry = [], error.__traceback__.tb_next
        while entry:
            lines.append(entry.tb_lineno)
            entry = entry.tb_next
        print(type(error).__name__, lines)


class Node:
    def total(self, table):
        return sum(table["é"][key] * 2 for key in ["a", "b"])


def check(table):
    assert len(table) == 2


try:
    check({})
finally:
    print(f"total: {Node().total({'é': {'a': 1, 'b': None}}):>5}")
