import sys


def attempt(function, *args):
    try:
        print(function(*args))
    except BaseException as error:
        print(repr(error), repr(error.__context__), repr(error.__cause__))


def inner():
    try:
        while True:
            try:
                received = yield "inner"
                if received == "stop":
                    return (1, 2)
            except KeyError:
                yield "caught", repr(sys.exception())
    finally:
        print("inner ends")


def outer():
    result = yield from inner()
    yield result
    yield from [1, 2]
    return 9


g = outer()
attempt(g.send, 1)
for step in (
    (next, g),
    (g.throw, KeyError, "k"),
    (next, g),
    (g.send, "stop"),
    (next, g),
    (g.send, 5),
    (next, g),
):
    attempt(*step)
for ending in (
    (lambda g: g.close()),
    (lambda g: g.throw(ValueError("v"))),
    (lambda g: g.throw(GeneratorExit)),
):
    g = outer()
    next(g)
    print(g.gi_suspended, g.gi_running, g.gi_yieldfrom.__name__, g.gi_frame.f_lineno)
    attempt(ending, g)
    print(g.gi_frame, list(g))
g = outer()
for bad in (5,), (ValueError(), 1), (ValueError, 1, 2), (ValueError, (1, 2)):
    attempt(g.throw, *bad)


def stubborn():
    try:
        yield
    except GeneratorExit:
        yield


def reentrant():
    for _ in again:
        yield


def leaks():
    yield next(iter(()))


g, again = stubborn(), reentrant()
next(g)
attempt(g.close)
attempt(list, g)
attempt(next, again)
attempt(lambda: [x for x in leaks()])


def handling():
    try:
        raise KeyError(1)
    except KeyError:
        yield repr(sys.exception())
        yield repr(sys.exception())
    yield repr(sys.exception())


try:
    raise ValueError(2)
except ValueError:
    for seen in handling():
        print(seen, repr(sys.exception()))
g = handling()
next(g)
attempt(g.throw, IndexError)


class Pause:
    def __await__(self):
        return (yield "paused")


async def ticks():
    try:
        for i in range(3):
            await Pause()
            yield i
    finally:
        await Pause()
        print("ticks ends")


async def consume():
    print([i async for i in ticks()])
    t = ticks()
    print(await t.asend(None))
    await t.aclose()
    t = ticks()
    await anext(t)
    try:
        await t.athrow(KeyError("x"))
    except KeyError as error:
        print(repr(error))
    return await anext(t, "done")


task = consume()
for _ in range(10):
    attempt(task.send, None)


def sees_its_caller():
    try:
        yield
    except KeyError:
        yield __import__("sys")._getframe(1).f_code.co_name


def delegates():
    yield from sees_its_caller()


thrown_into = delegates()
print(next(thrown_into), thrown_into.throw(KeyError), list(thrown_into))
