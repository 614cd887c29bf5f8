"""contextlib and queue."""

import io
import queue
from contextlib import *


def show(lines):
    for source in lines.strip().replace("\n", " ; ").split(" ; "):
        try:
            print(source, "->", repr(eval(source)))
        except Exception as error:
            print(source, "->", type(error).__name__, error)


@contextmanager
def tagged(name, swallow=(), replace=None):
    print("enter", name)
    try:
        yield name
    except swallow as error:
        print("caught", repr(error))
        if replace:
            raise replace
    finally:
        print("leave", name)


@asynccontextmanager
async def opened(name):
    with tagged(name, KeyError):
        yield name


def run(manager, error=None):
    with manager as value:
        if error:
            raise error
        return value


def stacked(error, *managers):
    try:
        with ExitStack() as stack:
            stack.callback(print, "last", end="!\n")
            for manager in managers:
                stack.enter_context(manager)
            raise error
    except Exception as raised:
        return raised, raised.__context__, raised.__context__ and raised.__context__.__context__


async def main():
    async with AsyncExitStack() as stack, nullcontext(1):
        stack.enter_context(tagged("plain"))
        raise KeyError(await stack.enter_async_context(opened("async")))


with redirect_stdout(io.StringIO()) as captured:
    tagged("decorator")(print)("inside")

fifo, lifo, ranked = queue.Queue(2), queue.LifoQueue(), queue.PriorityQueue()
simple = queue.SimpleQueue()
for item in 2, 3, 1:
    lifo.put(item), ranked.put_nowait(item), simple.put(item)
show("""
captured.getvalue() ; run(tagged("a")) ; run(tagged("b"), KeyError(1))
run(tagged("c", KeyError), KeyError) ; run(tagged("d"), StopIteration(2))
run(tagged("e", KeyError, OSError), KeyError) ; tagged.__name__
run(contextmanager(lambda: iter(()))()) ; run(contextmanager(lambda: (x for x in "ab"))())
run(suppress(LookupError), KeyError) ; run(suppress(), KeyError) ; run(closing(captured)).closed
stacked(KeyError(1), tagged("f", OSError, ValueError(3)), tagged("g", KeyError, OSError(2)))
stacked(KeyError(1), suppress(KeyError)) ; stacked(KeyError, 5) ; main().send(None)
isinstance(captured, AbstractContextManager) ; AbstractContextManager() ; fifo.put(1) ; fifo.put(2)
fifo.full() ; fifo.put(3, timeout=0) ; fifo.put_nowait(3) ; fifo.queue ; fifo.get() ; fifo.qsize()
fifo.get(timeout=-1) ; fifo.get() ; fifo.get(False) ; fifo.task_done() ; fifo.task_done()
fifo.join() ; fifo.task_done() ; lifo.get() ; ranked.get() ; ranked.queue ; simple.get()
simple.qsize() ; queue.SimpleQueue().get_nowait() ; queue.Empty ; queue.Queue[int]
""")
