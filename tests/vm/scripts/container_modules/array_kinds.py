"""array: each typecode's limits, conversions and error messages."""

import io
from array import array, typecodes


def show(lines):
    for source in lines.strip().replace("\n", " ; ").split(" ; "):
        try:
            print(source, "->", repr(eval(source)))
        except Exception as error:
            print(source, "->", type(error).__name__, error)


for code in typecodes:
    print(code, array(code).itemsize, array(code).__reduce_ex__(3)[1])
    for value in -1, 255, -(2**15) - 1, 2**16, 2**31, 2**63, -(2**63), 2**64, 0.1, "é":
        try:
            print(" ", array(code, [value]), array(code, [value]).tobytes().hex())
        except (OverflowError, TypeError) as error:
            print(" ", error)

x, file = array("i", [1, 2]), io.BytesIO()
show("""
array() ; array("x") ; array("ii") ; array("i", "a") ; array("i", 1) ; array("i", b"a")
array("h", b"ab") ; x[5] ; x["a"] ; x + [1] ; x + array("b") ; x.__iadd__([1])
x.extend(array("b")) ; array("d", x) == x ; x.__setitem__(slice(1), [1]) ; x.fromlist([3, "a"])
x.fromlist([3]) ; x.frombytes("a") ; x.tounicode() ; x.tofile(file) ; file.seek(4)
x.fromfile(file, 3) ; x.byteswap() ; x.tolist() ; bytes(x[:1]) ; hash(x)
array("u", "ab").tounicode() ; list(reversed(x[:2])) ; iter(x[:1]).__reduce__() ; x.__reduce_ex__(2)
""")
