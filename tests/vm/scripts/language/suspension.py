"""Comprehensions, generators and coroutines: values that must survive a suspension."""

print([(i, j) for i in range(4) if i if i != 2 for j in range(i)], {n % 3 for n in range(9)})
print({print("key") or k: print("value") for k in "a"}, [[j for j in range(i)] for i in range(3)])
try:
    (n for n in 5)
except TypeError as error:
    print("at once:", error)


def operands(x):
    x = [x, (yield 1), (yield 2), x]
    x += yield x
    print({(yield "key"): (yield "value")}, f"{(yield 'field')}!", max((yield), *[0]))
    x = yield from inner(x)
    return x


def inner(x):
    try:
        return (yield len(x))
    finally:
        yield "finally"


generator = operands("x")
try:
    for sent in None, "a", "b", [3], "k", "v", "f", 4, "result", None:
        print(generator.send(sent))
except StopIteration as stop:
    print("returned", stop.value)
print(list((lambda: (yield 1))()))


class Pause:
    def __init__(self, value):
        self.value = value

    def __await__(self):
        yield self.value
        return self.value


class Manager:
    async def __aenter__(self):
        return await Pause("enter")

    async def __aexit__(self, kind, error, traceback):
        return await Pause(repr(error))


async def numbers(count):
    for n in range(count):
        yield await Pause(n)


async def main():
    async for n in numbers(3):
        async with Manager() as entered:
            if n == 0:
                continue
            raise KeyError(entered)
    else:
        print("else", n + await Pause(10))
    print([n async for n in numbers(2)], {n: [await Pause(m) for m in "a"] for n in (1,)})
    doubled = (n * 2 async for n in numbers(2))
    print([m for _ in "a" async for m in doubled])
    for wrong in "async for _ in 1: pass", "async with 1: pass", "await 1":
        exec("async def misuse():\n " + wrong, globals())
        try:
            await misuse()
        except TypeError as error:
            print(error)
    async with Manager():
        return "done"


coroutine = main()
try:
    while True:
        print("paused", coroutine.send(None))
except StopIteration as stop:
    print(stop.value)
