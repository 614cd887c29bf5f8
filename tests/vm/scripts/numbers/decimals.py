"""decimal: everyday use, contexts and the wording of mistakes."""

import copy
import math
import numbers
import statistics
from decimal import *


def show(expressions):
    for source in expressions.strip().splitlines():
        try:
            print(source, "->", repr(eval(source)))
        except Exception as error:
            print(source, "raises", type(error).__name__, error)


class Money(Decimal):
    pass


def under(expression, **settings):
    with localcontext(**settings) as context:
        return eval(expression), context


D = Decimal
show("""
D("0.1") + D("0.2"), D(1) / 3, D("2.675").quantize(D("0.01"), ROUND_HALF_UP), sum([D("1.10")] * 3)
D(2).sqrt(), D(4) ** D("0.5"), D(10) ** -2, 2 ** D(100), D("1.00") ** 3, D(1).exp(), D(1000).log10()
math.floor(D("-1.5")), math.sqrt(D(4)), "%.2f %d" % (D("1.005"), D("7.9")), complex(D(2)), D(True)
len(str(D(10**5000))), D("1" * 5000) > 0, {D("1.0"): 1}[1], isinstance(D(1), numbers.Number)
Money("1.5"), type(Money(1) + 1), type(Money.from_float(0.5)), copy.deepcopy([D("1.5")])
statistics.mean([D("1.5"), D(2), 4]), statistics.variance([D(1), D("2.5"), D(7)])
under("D(1) / 7", prec=50, rounding=ROUND_DOWN, capitals=0)
under("D(1) / 7", traps=[Inexact, Rounded])
under("D(0.5)", traps=[FloatOperation])
under("D(1)", precision=3)
getcontext(), BasicContext, ExtendedContext, copy.deepcopy(BasicContext), MIN_ETINY
getcontext().flags, getcontext().traps[Overflow], list(BasicContext.traps.items())[:2]
getcontext().traps[1]
setattr(getcontext(), "prec", 0)
setattr(getcontext(), "prec", 2.0)
setattr(getcontext(), "rounding", "up")
setattr(getcontext(), "precision", 3)
setcontext(1)
D(1) + 0.5
D(1) / 0
D(0) / 0
D(10**30) % 7
D("1,5")
D(None)
D((0, (1, 10), 0))
D(1).quantize(0.01)
D(1).quantize()
D(1).sqrt(1)
D("1e999999") * 10
round(D(1), 1.0)
range(D(1))
D(1).amount
""")
print(D(1) / 0)
