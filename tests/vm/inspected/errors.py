class Quiet:
    def __enter__(self):
        return self

    def __exit__(self, *details):
        return True


def divide(a, b):
    try:
        return a / b
    except TypeError:
        raise
    finally:
        print("leaving")


with Quiet():
    divide(1, "x")
for value in 1, 0:
    match value:
        case 5:
            pass
        case _:
            divide(1, value)
