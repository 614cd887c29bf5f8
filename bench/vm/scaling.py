"""Programs whose work is linear in N, to show that ten times the input costs about ten times."""

SCALING = {
    "list append and pop": "a = []\nfor i in range(N): a.append(i)\nwhile a: a.pop()",
    "dict insert and delete": "d = {}\nfor i in range(N): d[i] = i\nfor i in range(N): del d[i]",
    "set of strs": "print(len({str(i) for i in range(N)}))",
    "s += x": "s = ''\nfor i in range(N): s += 'ab'\nprint(len(s))",
    "self.s += x": "class C: s = ''\nc = C()\nfor i in range(N): c.s += 'ab'\nprint(len(c.s))",
    "deep recursion": (
        "import sys\nsys.setrecursionlimit(N)\n"
        "def down(n): return n and len([n]) + down(n - 1)\nprint(down(N // 4))"
    ),
    "large live heap": "live = [[i, str(i)] for i in range(N)]\nfor i in range(N): t = [i, (i, i)]",
}
SMALL_N = 300_000
