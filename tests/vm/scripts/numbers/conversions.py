"""Constructors, conversion methods, subclasses and the wording of mistakes."""

import cmath
import math
import sys
import warnings

warnings.simplefilter("error")


def show(expressions):
    for source in expressions.strip().splitlines():
        try:
            print(source, "->", repr(eval(source)))
        except Exception as error:
            print(source, "raises", type(error).__name__, error)


def having(**methods):
    table = {f"__{name}__": lambda self, result=result: result for name, result in methods.items()}
    return type("Having", (), table)()


class Int(int):
    pass


class Float(float):
    def __init__(self, *args, **options):
        pass


class Complex(complex):
    pass


show(r"""
int(), int(True), int(-3.9), int(1e20), int(" -1_0 "), int(b"12"), int(bytearray(b"7"), 8)
int(memoryview(b"12")), int("10", base=having(index=3)), int(having(index=4)), int(having(int=5))
int(None)
int(1j)
int(1, 2)
int(x="1")
int(base=2)
int("1", 1)
int("1", 2.0)
int("1", 2, 3)
int("1", 2, base=3)
int("x" * 300)
int(b"\xff" * 300)
int("1" * 4301)
str(10**4300)
len(str(-(10**4300) + 1)), len(hex(10**5000)), int("0" * 5000, 16)
int(math.inf)
int(math.nan)
int(having(int="1"))
int(having(int=True))
int(having(index=1.0))
int(having(trunc=1))
int.__new__(bool, 1)
[(type(x), x) for x in (Int(), Int(2**70) + 0, +Int(3), Int(-3).real, Int(5) ** 1, Int(5) % 2**70)]
[(type(x), x) for x in (Int.from_bytes([1, 2]), bool.from_bytes(b"\2"), True.conjugate())]
True & True, True | 2, True ^ True, int.__and__(True, True), True + True, -True, ~False, True << 0
bool(), bool([0]), round(True), format(True), format(True, "3"), True.numerator, hash(-1)
bool(1, 2)
bool(x=1)
(5).__round__(None)
round(25, -1), round(35, -1), round(-25, -1), round(5, 10**30)
round(2.675, 2), round(0.5, -10**30)
round(1.7e308, -308)
round(1.5, 1.0)
1 << -1
1 << 2**100
0 << 2**100, -5 >> 2**100, (-1) ** (2**100 + 1), 0**0, 2**-2, (-8) ** (1 / 3)
0**-1
10.0**400
10**400 + 0.0
10**400 / 1
pow(2, 3, 0)
pow(2.0, 3, 5)
pow(2, 3, 5.0)
pow(2j, 3, 5)
pow(2, 0, 1), pow(2, 0, -5), pow(-2, 5, -7), pow(3, -1, 7), pow(2, 3, None)
1 // 0
1 % 0
1 / 0
1.0 // 0
1.0 % 0
1j / 0
1j // 1
1j < 2j
0j ** -1
(1).to_bytes(), (-1).to_bytes(0, signed=True), (258).to_bytes(byteorder="little", length=2)
(1).to_bytes(-1)
(1).to_bytes(1, "middle")
(1).to_bytes(1, None)
(1).to_bytes(1, "big", True)
int.from_bytes(3)
int.from_bytes("a")
int.from_bytes([256])
int.from_bytes()
int.from_bytes(having(bytes=b"a")), (2**70).__getnewargs__(), (6).as_integer_ratio()
(1).bit_length(2)
(1).bit_length(x=2)
(1).__format__(1)
setattr(1, "real", 2)
setattr(1j, "real", 2)
float(), float(" -1_0.5e1 "), float(b"inf"), float(having(index=3))
Float(2, unit="m"), float(True)
float([])
float(x=1)
float(1, 2)
float(having(float=1))
float(having(float=Float(1)))
float(having(int=1))
float.fromhex(1)
type(Float.fromhex("1")), type(+Float(1)), (1.5).__getnewargs__(), float.__getformat__("double")
format(1.0, ".2147483648f")
format(1, "9" * 20)
format(-1, "c")
complex(), complex(1, 2), complex(1j, 1j), complex(imag=-0.0)
complex(having(complex=2j), 1)
complex("1", 2)
complex(1, "2")
complex([])
complex(1, [])
complex(having(complex=1))
complex(having(complex=Complex(1)))
type(Complex(1) + 1), hash(3 + 0j), hash(1.5 - 2j)
2**53 + 1 == complex(2**53), (1j).__getnewargs__()
range()
range(1, 2, 3, 4)
range(1.0)
range(1, 2, 0)
range(stop=1)
range(5)["a"]
range(5).index(2.5)
2.0 in range(5), range(5).index(2 + 0j), range(5).count(True), range(True, having(index=4))
range(2, 9, 3).__reduce__(), iter(range(2, 9, 3)).__reduce__(), reversed(range(2**70)).__reduce__()
hash(range(1, 9, 2)), {range(0): 1}[range(4, 2)], type(iter(range(2**70)))
setattr(range(1), "start", 2)
slice(1), slice(1, 2) < slice(1, 3), slice(1, 2, 3).__reduce__()
slice()
hash(slice(1))
slice(1.0).indices(3)
type(None)(), type(...)(), type(NotImplemented)(), (...).__reduce__()
type(None)(1)
type(...)(1)
bool(NotImplemented)
math.sqrt("4")
math.sqrt()
math.sqrt(10**400)
math.pow(1)
math.log()
math.log(2, base=2)
math.log(0)
math.log(2, 1)
math.log(-(10**400))
math.log10(10**400), math.log2(2**1024), math.log(2**1024 - 1), math.log(True), math.log(Int(3))
math.floor(having(floor="f")), math.ceil(having(float=1.5)), math.floor(1), math.trunc(Float(2.5))
math.trunc(having(float=1.5))
math.factorial(5.0)
math.factorial(-1)
math.factorial(10**30)
math.comb(-1, 1)
math.comb(1, -1)
math.comb(2**70, 2**69)
math.perm(2**70, 2**69)
math.comb(2**70, 2), math.comb(2**70, 2**70 - 1), math.perm(4), math.perm(4, None)
math.gcd(), math.gcd(-4), math.gcd(12, 18, 8), math.lcm(), math.lcm(0, 0), math.lcm(-4, 6, True)
math.gcd(1.0, 2)
math.isqrt(-1)
math.ldexp(1, 1.0)
math.prod([1.5, 2, 3]), math.prod([2, 3], start="a"), math.prod([])
math.prod([], 1)
math.isclose(1, 2, 3)
math.isclose(1, 2, rel_tol=-1)
math.isclose(a=1, b=2, abs_tol=1), math.fsum([1e100, 1, -1e100]), math.fsum([-0.0]), math.hypot()
math.fsum([2.0**53, 1.0, 2.0**-100]), math.fsum([2.0**n for n in range(-1000, 1000, 55)])
math.dist([1], [1, 2])
cmath.sqrt("a")
cmath.log(0)
cmath.sqrt(having(complex=-4 + 0j)), cmath.infj, cmath.nanj, cmath.log(8, 2), sys.maxsize + 1
""")
