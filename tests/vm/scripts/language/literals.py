"""Literals, f-strings, identifiers, layout, and what constant folding must keep."""

print(0, 00, 0_0, 1_000, 0xFF_ff, 0o17, 0B1_01, 9223372036854775807, 9223372036854775808)
print(0x1_0000_0000_0000_0000, -4611686018427387904, -4611686018427387905, 0xE + 1)
print(1.0, 1.0e2, 0.5, 1_0.0_1e-0_1, 09.5, 1e400, 5e-324, 1j, 0_7.5j, -0.0, 0.0, -0j)
print(ascii("\a\b\f\n\r\t\v\0\101\777\x41\u20ac\U0001f600\ud800\udc00\
"))
print(ascii("\N{DEGREE SIGN}\N{greek small letter alpha}\N{CJK UNIFIED IDEOGRAPH-4E00}"))
print(b"\x00\777\u1234\N{x}" rb"\n", r"\"\\", "a" 'b' """c"d""" '''''', "é€😀")

x, width, text = 3.14159, 8, "é"
print(f"{x}{x!r:>{width}.{2 + 1}}|{text!a}|{{{x:.1f}}}|{'a' 'b'}|{x, 1}|{*[1], 2}|" "{plain}")
print(f"{x=}|{ x = }|{x=:.2f}|{text=!s}|{x != 1}|{x == 1}|{(y := 2)}|{x:{''}}|{width:=^5}")
print(f"", f"{''}", rf"\{width}\n", f"\N{DIGIT ONE}{width}", f"{f'{width:>{3}}'}", f"{ {1: 2}[1]}")
print(f"""{
    width
    + 1} {"quoted"} {(lambda: 1)()}""")

print(eval(r"""'\q\8'"""))

ﬁ = "ligature"
ªµ = "normalised"
print(fi, aμ, [name for name in globals() if not name.isascii()])
match = case = _ = 1
print(match, case, _)

print(2**-1, 2**200, 1 << 70, -(-3), ~5, not 0, "ab" * 3, (1, 2)[-1], "abc"[1], 7 // -2, __debug__)
print([(0.0, 0, False), (-0.0, 0.0, 0), (1, 1.0, True), (1.0, True, 1)], "%s" % 1)
for source in "1 // 0", "'a'[5]", "1 << -1", "-'a'", "2.0 ** 9999":
    code = compile(source, "<folded>", "eval")
    try:
        eval(code)
    except Exception as error:
        print(type(error).__name__, error)


def identities():
    a, b, c, d = 10**30, 10**30, (1, "two", 3e300), (1, "two", 3e300)
    return a is b, c is d, (lambda: "some text")() is (lambda: "some text")()


print(identities())
print({8, 0}, {24, 16, 8, 0}, {7, 15, 23, 31, 39, 47}, {100, 36, 4, 68, 132, 5, 6, 37, 1, 33})
print({0, 8, 16, 24}, [n for n in {9, 1}], {"pear", "fig", "plum", "lime"}, {1.5, 2, (3, 4)})

for source in [
    "a = 1\r\nif a:\r\n\tb = '''x\r\ny'''\r\n",
    "a = 1\rb = 2\r",
    "\f\nif 1:\n  \f  b = 1\n\n   # comment\n  b += \\\n 1",
    "b = [\n1,  # one\n\n  2]; a = 1;",
    b"\xef\xbb\xbfb = '\xc3\xa9'",
    b"#!python\n# -*- coding: latin-1 -*-\nb = '\xe9'",
    "# coding: latin-1\nb = '\xe9'",
]:
    namespace = {}
    exec(source, namespace)
    print(ascii(namespace["b"]))
exec(compile("for i in 1, None: i; 'shown'\n", "<input>", "single"))
print(eval("  1,\n\n"), eval("(1 +\n 2)  # comment"))

items = [1, "é", 3]
print("%s %r|%5s|%-5a|%.1s|%06.s|100%%" % (items, items.pop(), x, text, x, x), "%s" % (items,))
for source in "'%s' % (x, x)", "'%s %s' % (x,)", "'%s%' % (x,)", "'%100s|%d' % (x, x)":
    try:
        print(eval(source))
    except (TypeError, ValueError) as error:
        print(error)
