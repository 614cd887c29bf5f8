"""Every way out of every kind of block, nested two deep."""

import sys


class Manager:
    def __init__(self, suppress):
        self.suppress = suppress

    def __enter__(self):
        log.append("enter")

    def __exit__(self, kind, error, traceback):
        log.append(f"exit:{error!r}")
        return self.suppress


def note(what):
    log.append(f"{what}:{sys.exception()!r}")


BLOCKS = [
    "try:\n@\nfinally:\n note('finally')",
    "try:\n@\nexcept KeyError as e:\n note('except')\nelse:\n note('else')",
    "try:\n raise OSError(1)\nexcept OSError as e:\n@",
    "try:\n raise OSError(2)\nfinally:\n@",
    "try:\n return value\nfinally:\n value = 'changed'\n@",
    "try:\n pass\nexcept:\n note('wrong')\nelse:\n@",
    "with Manager(False):\n@",
    "with Manager(True), Manager(False) as m:\n@",
    "for j in 'x':\n@\nelse:\n note('else')",
]
EXITS = ["pass", "break", "continue", "return value", "raise KeyError(3)", "raise"]


def nest(block, body):
    return block.replace("@", " " + body.replace("\n", "\n "))


for outer in BLOCKS:
    for inner in BLOCKS:
        for leaving in EXITS:
            loop = nest("for i in 'a':\n@\n note('after')", nest(outer, nest(inner, leaving)))
            exec(nest("def run(value):\n@\n note('e' in locals())", loop))
            log = []
            try:
                log.append(run("value"))
            except Exception as error:
                log.append((error, error.__context__))
            print(*log, sys.exception())
