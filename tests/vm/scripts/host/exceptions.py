import copy
import errno

for source in """
Exception(); Exception(1); Exception(1, 'a'); Exception(a=1); KeyError('a'); KeyError()
KeyError(1, 2)
StopIteration(1, 2); SystemExit(); SystemExit(1, 2); OSError(); OSError('a'); OSError(2, 'gone')
OSError(errno.EEXIST, 'there', 'f'); OSError(13, 'no', 'f', None, 'g'); OSError(1, 2, 3, 4, 5, 6)
BlockingIOError(11, 'wait', 5); FileNotFoundError(13, 'x'); OSError(x=1); ImportError('m', name='n')
ImportError(1, 2); ImportError(bad=1); NameError('m', name='n'); AttributeError(name='n', obj=1)
SyntaxError(); SyntaxError('m', ('a/f.py', 1, 2, 't')); SyntaxError('m', (None, 3, 2, 't', 4, 5))
SyntaxError('m', ('f', None, 2, 't')); SyntaxError('m', (1,)); SyntaxError('m', ('f', 1, 2, 't', 5))
UnicodeDecodeError('utf-8', b'\\xff', 0, 1, 'r')
UnicodeDecodeError('utf-8', bytearray(3), 0, 2, 'r')
UnicodeEncodeError('ascii', 'é😀', 1, 2, 'r'); UnicodeTranslateError('ab', 0, 2, 'r')
UnicodeEncodeError()
UnicodeEncodeError(1, 'a', 0, 1, 'r'); ExceptionGroup('g', [ValueError(1)]); ExceptionGroup('g', [])
BaseExceptionGroup('g', [ValueError(), KeyError()]); ExceptionGroup('g', [SystemExit()])
ExceptionGroup(1, []); ExceptionGroup('g', {1}); ExceptionGroup('g', [1]); ExceptionGroup('g')
""".replace("\n", "; ").split("; ")[1:-1]:
    try:
        error = eval(source)
    except Exception as refusal:
        print(source, "!!", repr(refusal))
        continue
    fields = {name: getattr(error, name, "-") for name in dir(error) if name[0] != "_"}
    print(repr(error), str(error), {k: v for k, v in fields.items() if not callable(v)})
    print("   ", repr(copy.copy(error)))

error = ValueError(1)
for name, value in [
    ("args", "ab"),
    ("args", 1),
    ("__cause__", 1),
    ("__cause__", None),
    ("__context__", int),
    ("__traceback__", 1),
    ("__suppress_context__", 1),
]:
    try:
        setattr(error, name, value)
        print(name, getattr(error, name), error.__suppress_context__)
    except TypeError as refusal:
        print(refusal)


class Custom(OSError):
    def __init__(self, path):
        super().__init__(2, "custom", path)


print(Custom("p"), Custom("p").args)

first, second = ValueError(1), KeyError(2)
try:
    try:
        try:
            raise first
        except ValueError:
            raise second
    except KeyError:
        raise first
except ValueError:
    print(repr(first.__context__), second.__context__)

group = ExceptionGroup("a", [ValueError(1), ExceptionGroup("b", [KeyError(2), ValueError(3)])])
group.add_note("note")
print(group.split(ValueError), group.subgroup(lambda e: e.args == (2,)), group.subgroup(OSError))
print(group.split(KeyError)[0].__notes__)
