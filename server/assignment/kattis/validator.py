"""A checker that runs a problem package's output validator, which has the output on its stdin."""

import os
import sys

ACCEPTED, REJECTED = 42, 43
COMMAND: list[str] = []  # the validator's file and its flags; a line added at the end fills it


def message() -> "str | None":
    for name in "teammessage.txt", "judgemessage.txt":
        if os.path.exists(f"_feedback/{name}"):
            with open(f"_feedback/{name}", errors="replace") as file:
                return file.read().strip()
    return None


def check(stdin: str, expected: str, actual: str) -> tuple:
    os.mkdir("_feedback")
    sys.argv = [COMMAND[0], "_stdin", "_expected", "_feedback/", *COMMAND[1:]]
    with open(COMMAND[0], "rb") as file:
        program = compile(file.read(), COMMAND[0], "exec")
    code: object = 0
    try:
        exec(program, {"__name__": "__main__", "__file__": COMMAND[0]})
    except SystemExit as end:
        code = end.code
    if code not in (ACCEPTED, REJECTED):
        raise ChildProcessError(f"the validator ended with {code!r}")
    return code == ACCEPTED, message()
