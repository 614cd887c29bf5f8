"""The abstract base classes of the numeric tower."""

from abc import ABCMeta, abstractmethod

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
del TYPE_CHECKING

__all__ = ["Number", "Complex", "Real", "Rational", "Integral"]


def _required() -> Any:
    """A method that a concrete class must supply."""

    def method(self: Any, *operands: Any) -> Any:
        raise NotImplementedError

    return abstractmethod(method)


class Number(metaclass=ABCMeta):  # noqa: B024 (it only marks its subclasses)
    __slots__ = ()
    __hash__: Any = None


class Complex(Number):
    __slots__ = ()
    __complex__ = __abs__ = __pos__ = __neg__ = __eq__ = conjugate = _required()
    __add__ = __mul__ = __truediv__ = __pow__ = _required()
    __radd__ = __rmul__ = __rtruediv__ = __rpow__ = _required()
    real: Any = property(_required())
    imag: Any = property(_required())

    def __bool__(self) -> bool:
        return self != 0

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other


class Real(Complex):
    __slots__ = ()
    __float__ = __trunc__ = __floor__ = __ceil__ = __round__ = __lt__ = __le__ = _required()
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = _required()

    def __divmod__(self, other: Any) -> Any:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> Any:
        return other // self, other % self

    def __complex__(self) -> complex:
        return complex(float(self))

    def conjugate(self) -> Any:
        return +self

    real = property(conjugate)
    imag = property(lambda self: 0)


class Rational(Real):
    __slots__ = ()
    numerator: Any = property(_required())
    denominator: Any = property(_required())

    def __float__(self) -> float:
        return int(self.numerator) / int(self.denominator)


class Integral(Rational):
    __slots__ = ()
    __int__ = __pow__ = __invert__ = _required()
    __lshift__ = __rshift__ = __and__ = __or__ = __xor__ = _required()
    __rlshift__ = __rrshift__ = __rand__ = __ror__ = __rxor__ = _required()

    def __index__(self) -> int:
        return int(self)

    def __float__(self) -> float:
        return float(int(self))

    numerator = property(lambda self: +self)
    denominator = property(lambda self: 1)


Complex.register(complex)
Real.register(float)
Integral.register(int)
