import io
import os


def attempt(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except (OSError, ValueError, TypeError) as error:
        print(type(error).__name__, error)


for newline in None, "", "\n", "\r", "\r\n":
    with open("mixed.txt", newline=newline) as file:
        print(list(file), file.seek(0), repr(file.read(2)), repr(file.readline(3)))
    with open("out.txt", "w", newline=newline) as file:
        file.write("x\ny\r\n")
    text = io.StringIO("a\r\nb\rc\nd", newline)
    print(open("out.txt", "rb").read(), list(text), repr(text.getvalue()))

for mode in "r w a x r+ w+ a+ rb wb ab+ rw q rbt + rr".split():
    attempt(open, "out.txt", mode)
for path in "missing", "", ".", "out.txt/x", "no/x", "a\0", b"missing":
    attempt(open, path)
attempt(open, "out.txt", "rb", encoding="utf-8")
attempt(open, "out.txt", buffering=0)
attempt(open, "out.txt", newline="x")

open("short.txt", "w").write("no close é\n")
with open("short.txt", "a+", encoding="latin-1") as file:
    print(file.tell(), file.write("é"), file.seek(0), file.read(), file.name, file.mode)
attempt(lambda: open("short.txt").readline())
attempt(lambda: open("short.txt", errors="replace").read())
attempt(lambda: open("short.txt", encoding="ascii").read())
with open("mark.txt", "w", encoding="utf-8-sig") as file:
    print("one", "two", file=file, sep="\n")
print(open("mark.txt", "rb").read(), open("mark.txt", encoding="utf-8-sig").readlines())

for mode in "r", "w", "rb", "wb":
    file = open("out.txt", mode)
    for _ in range(2):
        attempt(file.read)
        attempt(file.readline)
        attempt(file.write, b"x" if "b" in mode else "x")
        attempt(file.flush)
        attempt(file.tell)
        attempt(file.seek, 0)
        file.close()

with open("data.bin", "w+b") as file:
    file.write(b"0123456789")
    print(file.seek(-3, 2), file.read(2), file.seek(12), file.write(b"!"), file.truncate(14))
    target = bytearray(4)
    print(file.seek(8), file.readinto(target), target, file.read())
with open("mark.txt") as file:
    next(file)
    attempt(file.tell)
    attempt(file.seek, 1, 1)

for stream, piece in (io.BytesIO(b"ab\ncd"), b"X"), (io.StringIO("ab\ncd"), "😀"):
    print(
        stream.readline(), stream.write(piece), stream.seek(8), stream.write(piece), stream.tell()
    )
    print(repr(stream.getvalue()), stream.truncate(2), stream.seek(0), stream.readlines())
    attempt(stream.write, 1)
    attempt(stream.seek, -1)
    attempt(stream.fileno)
    stream.close()
    attempt(stream.read)

os.makedirs("tree/a/b")
open("tree/a/leaf", "w").close()
for action, *paths in [
    (os.mkdir, "tree"),
    (os.mkdir, "no/x"),
    (os.rmdir, "tree"),
    (os.rmdir, "out.txt"),
    (os.remove, "tree"),
    (os.remove, "nothing"),
    (os.listdir, "out.txt"),
    (os.rename, "nothing", "x"),
    (os.rename, "out.txt", "tree"),
    (os.rename, "tree", "moved"),
    (os.path.getsize, "data.bin"),
    (os.path.isdir, "moved/a/../a/b"),
    (os.path.isfile, os.path.abspath("moved/a/leaf")),
    (os.path.exists, "tree"),
]:
    attempt(action, *paths)
print(sorted(os.listdir()), [(top, sorted(d), f) for top, d, f in os.walk("moved")])

path = os.path
for name in "", "/", "//a", "///a//b/", "a/b.c.d", ".rc", "a/..b.x", "../a/../..", "/..", "a.":
    print(path.split(name), path.splitext(name), path.normpath(name), path.join("x", name, "y"))
print(path.relpath("a/b", "a/c/d"), path.commonpath(["a/b/c", "a/b/d"]), os.getenv("NO_SUCH", 1))
