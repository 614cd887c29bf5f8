"""enum."""

import copy
from enum import *

def run(lines):
    """Runs each line, and prints its value or its error."""
    for line in filter(None, map(str.strip, lines.splitlines())):
        try:
            print(line, end=" -> ")
            exec(compile(line + "\n", "<line>", "single"), globals())
        except Exception as error:
            print(type(error).__name__, error)


class Colour(Enum):
    RED = 1
    GREEN = auto()
    CRIMSON = 1
    LISTED = [3]
    value = 9

    def shout(self):
        return self.name + "!"

    @classmethod
    def _missing_(cls, value):
        return cls.RED if value == "red" else None


class Planet(Enum):
    EARTH = 6, 2

    def __init__(self, mass, radius):
        self.density = mass / radius**3


class Coin(int, Enum):
    def __new__(cls, cents, label):
        coin = int.__new__(cls, cents)
        coin._value_, coin.label = cents, label
        return coin

    DIME = 10, "dime"


Level = IntEnum("Level", "LOW, MID HIGH", start=0)
Mode = StrEnum("Mode", ["Read", "Write"])
Access = Flag("Access", {"R": 4, "W": 2, "X": 1, "RW": 6})
Bits = IntFlag("Bits", {"A": 1, "B": 2, "D": 8})

run("""
    list(Colour), Colour.__members__, len(Colour), Colour, list(reversed(Level))
    Colour(1), Colour([3]), Colour("red"), Colour["CRIMSON"], Colour.value, Colour.value.value
    str(Colour.RED), f"{Colour.RED:>12}", Colour.RED.shout(), Colour.RED in Colour, Colour.RED == 1
    copy.deepcopy(Colour.RED) is Colour.RED, {Colour.RED: 1}[Colour(1)], dir(Planet.EARTH)
    Colour(7)
    Colour["BLUE"]
    Colour.BLUE
    Colour.RED = 2
    Colour.RED.name = "x"
    del Colour.RED
    Colour.RED < Colour.GREEN
    Planet.EARTH, Planet.EARTH.density, Planet((6, 2)), dir(Planet)
    Coin(10), Coin.DIME.label, Coin.DIME + 1, str(Coin.DIME), f"{Coin.DIME}"
    Level.MID, str(Level.MID), f"{Level.HIGH:03}", sorted(Level)[::-1], "abc"[Level.MID]
    Mode.Read, Mode("write"), f"{Mode.Read}", Mode.Read == "read", Mode.__module__
    class C(Colour): pass
    class C(Enum): A = 1; A = 2
    class C(Enum): _odd_ = 1
    class C(StrEnum): A = 1
    class C(IntEnum): A = "a"
    class C(Enum, int): pass
    class C(Enum): _order_ = "B A"; A = 1; B = 2
    class C(Enum): _ignore_ = "t"; t = 1; A = t; B = nonmember(2); F = member(len); __p = 3
    list(C), C.B, hasattr(C, "t")
    unique(Colour)
    verify(CONTINUOUS)(Enum("Gap", {"A": 1, "D": 4}))
    verify(NAMED_FLAGS)(Flag("Odd", {"A": 1, "B": 7}))
    list(Access), Access.R | Access.X, ~Access.RW, list(Access(7)), Access.W in Access.RW
    Access.R & Access.W, str(Access(0)), bool(Access(0)), len(Access.RW), Access(9)
    Access.R | 1
    Bits.A | 6, 3 & Bits.B, ~Bits.A, str(Bits(3)), Bits.A + 1, copy.copy(Bits(19))
    Flag("Strict", "A B", boundary=STRICT)(5)
    Flag("Loose", "A B", boundary=EJECT)(5)
""")
for boundary in (CONFORM, KEEP, EJECT):
    Gappy = IntFlag("Gappy", {"A": 1, "B": 2, "D": 8}, boundary=boundary)
    print(*[repr(Gappy(value)) for value in range(-20, 20)], sep="\n")
