"""pathlib and fnmatch."""

import copy
import fnmatch
import os
import random
from pathlib import Path, PurePath


def attempt(case, **names):
    try:
        return repr(eval(case.strip(), globals(), names))
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def text(pieces, most):
    return "".join(random.choices(pieces, k=random.randrange(most)))


PURE = """p; p.parts; p.parent; list(p.parents); p.parents[-1]; p.parents[1:]; p.name; p.stem
p.suffix; p.suffixes; p.anchor; p / s; s / p; p.with_name(s); p.with_suffix(s); p.with_stem(s)
p.match(s.replace("a", "*"))
p.relative_to(s); p.is_relative_to(s); p < Path(s); p == s; hash(p); copy.copy(p); bytes(p)"""
random.seed(1)
for _ in range(40):
    first, second = (text(["/", "a", ".", "b.c", ".d"], most) for most in (6, 3))
    cases = PURE.replace("\n", ";").split(";")
    print(*[attempt(case, p=PurePath(first), s=second) for case in cases])

FILES = """Path(1); Path(b''); Path() / 1; Path('x', '/y', 'z'); isinstance(d, os.PathLike)
d.mkdir(); d.mkdir(parents=True); d.mkdir(); d.mkdir(exist_ok=True); f.read_text(); f.exists()
f.write_text('é\\n'); f.read_bytes(); f.write_bytes(b'x'); f.write_text(1); f.stat().st_size
f.is_file(); f.is_dir(); list(d.iterdir()); f.touch(); f.touch(exist_ok=False); d.rmdir()
(f / 'z').mkdir(parents=True); d.read_text(); f.rename('moved'); f.unlink(); f.unlink(True)
f.touch(); f.read_text(); f.resolve().relative_to(Path.cwd()); f.absolute().is_absolute()
Path(__file__).resolve().parent == Path.cwd(); f'{f}'; f'{f:>9}'; d.parents; d.nothing"""
for case in FILES.replace("\n", ";").split(";"):
    print(attempt(case, d=Path("a/b"), f=Path("a/b/c.txt")))

for name in "t/a.py", "t/.b", "t/u/c.py", "t/u/v/a.py":
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).touch()
for pattern in "*", "*.py", "*/*.py", "u/c.py", "a.py/*", "none", "[uv]":
    print(sorted(Path("t").glob(pattern)), sorted(Path("t").rglob(pattern)))
print(sorted(Path("t").glob("**")), list(Path("none").glob("*")))

for _ in range(150):
    pattern = text(["*", "?", "a", "b", "[", "]", "!", "-", "[a-c]", "[!a]", "[c-a]", "^"], 6)
    print(pattern, fnmatch.filter([text("abc]-[!\n", 4) for _ in range(12)], pattern))
