import atexit
import io
import sys

print(repr(input("? ")), [int(n) for n in input().split()], ascii(sys.stdin.readline()))
print(sys.stdin.read(2), next(sys.stdin), sys.stdin.readlines(), repr(sys.stdin.read()))
try:
    input()
except EOFError as error:
    print(error)

sys.stdin = io.StringIO("a\nb")
print(input(), input())
print(1, -2**62, 2**70, 1.5, None, "é", sep="|", end="!\n", flush=True)
sys.stdout.buffer.write(b"raw \xff\n")
print("\udcff", "to stderr", file=sys.stderr)
sys.stdout.writelines(["a", "b\n"])


class Pieces:
    def write(self, text):
        sys.__stdout__.write(f"[{text}]")

    def flush(self):
        sys.__stdout__.write("[flushed]")


sys.stdout = Pieces()
print(1, "a")
atexit.register(print, "at", end="exit")
sys.exit("a message")
