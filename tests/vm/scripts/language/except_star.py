"""except*: splitting a group among clauses, and what is raised afterwards."""

import sys


def handle(error, action):
    try:
        if error:
            raise error
    except* KeyError as group:
        print(" keys", repr(group), sys.exception() is group)
        if action == "reraise":
            raise
        if action == "raise":
            raise OSError("new")
    except* (ValueError, TypeError):
        print(" values", repr(sys.exception()))
    else:
        print(" else")
    finally:
        print(" finally", "group" in locals())


for action in "pass", "reraise", "raise":
    for error in [
        None,
        KeyError(1),
        IndexError(2),
        ExceptionGroup("flat", [KeyError(1), ValueError(2)]),
        ExceptionGroup("deep", [ExceptionGroup("in", [KeyError(1), IndexError(2)]), TypeError(3)]),
    ]:
        try:
            handle(error, action)
        except Exception as escaped:
            print("escaped", repr(escaped))
        print(action, sys.exception())

try:
    try:
        raise KeyError
    except* ExceptionGroup:
        pass
except TypeError as error:
    print(error)
