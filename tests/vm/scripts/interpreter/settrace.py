import sys

log = []


def follow(frame, event, argument):
    shown = argument[0].__name__ if event == "exception" else argument
    shown = "manager" if isinstance(shown, Manager) else shown
    log.append(
        f"{frame.f_code.co_name}:{frame.f_lineno}:{event}" + ("" if shown is None else f"={shown}")
    )
    return follow


def traced(function, tracer=follow):
    sys.settrace(tracer)
    try:
        result = function()
    except Exception as error:
        result = repr(error)
    finally:
        active = sys.gettrace()
        sys.settrace(None)
    print(result, active is tracer, *log)
    log.clear()


def loops():
    total = 0
    for i in range(3):
        if i == 1:
            continue
        total += i
    while total:
        total -= 1
    else:
        pass
    return [x for x in "ab"]


def fails():
    return 1 // 0


def handles():
    try:
        fails()
    except ZeroDivisionError:
        pass
    finally:
        done = True
    fails()
    return done


def counter():
    yield 1
    yield from (2, 3)


def consumes():
    for item in counter():
        last = max(item,
                   0)
    return last


class Manager:
    def __enter__(self): return 5
    def __exit__(self, *details): return True
    def __iter__(self): return self
    def __next__(self): raise StopIteration


def manages():
    with Manager() as value:
        raise KeyError(value)
    for _ in Manager():
        pass
    return value


loops()
for function in loops, handles, consumes, manages:
    traced(function)
traced(loops, lambda frame, event, argument: log.append(event))


def meddles(frame, event, argument):
    if event == "line" and frame.f_locals.get("last") == 3:
        frame.f_locals["last"] = "changed"
    return meddles


def breaks(frame, event, argument):
    if event == "line":
        raise ValueError(frame.f_lineno)
    return breaks


traced(consumes, meddles)
traced(loops, breaks)
