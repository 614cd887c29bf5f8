"""Enumerations and flags."""

from _enum_type import (  # noqa: F401
    EnumType,
    _EnumDict,
    _is_descriptor,
    _is_dunder,
    _is_private,
    _is_sunder,
    auto,
    member,
    nonmember,
    property,
)
from _enum_type import is_single_bit as _is_single_bit
from _enum_type import member_with_value as _member_with_value
from _enum_type import roots as _roots
from _enum_type import warn_deprecated as _warn_deprecated

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
del TYPE_CHECKING

__all__ = """EnumType EnumMeta Enum IntEnum StrEnum Flag IntFlag ReprEnum auto unique property
verify member nonmember FlagBoundary STRICT CONFORM EJECT KEEP global_flag_repr global_enum_repr
global_str global_enum EnumCheck CONTINUOUS NAMED_FLAGS UNIQUE""".split()

EnumMeta = EnumType


def _find_missing(cls: Any, value: Any) -> Any:
    absent = ValueError(f"{value!r} is not a valid {cls.__qualname__}")
    try:
        found = cls._missing_(value)
    except ValueError:
        raise
    except Exception as error:
        error.__context__ = absent
        raise
    if found is None:
        raise absent
    is_ejected = getattr(cls, "_boundary_", None) is EJECT and isinstance(found, int)
    if isinstance(found, cls) or is_ejected:
        return found
    wrong = TypeError(
        f"error in {cls.__name__}._missing_: returned {found!r} instead of None or a valid member"
    )
    wrong.__context__ = absent
    raise wrong


class Enum(metaclass=EnumType):
    _value_repr_: Any
    _name_: Any
    _value_: Any

    def __new__(cls, value: Any) -> Any:
        if type(value) is cls:
            return value
        found = _member_with_value(cls, value)
        return _find_missing(cls, value) if found is None else found

    def __init__(self, *args: Any, **kwds: Any):
        """A member's value is passed here too."""

    def _generate_next_value_(name: Any, start: Any, count: int, last_values: Any) -> Any:
        try:
            return sorted(last_values)[-1] + 1 if last_values else start
        except TypeError:
            _warn_deprecated(
                "in 3.13 the default `auto()`/`_generate_next_value_` will require all values to "
                "be sortable and support adding +1\nand the value returned will be the largest "
                "value in the enum incremented by 1",
                5,
            )
        for value in last_values:
            try:
                return value + 1
            except TypeError:
                continue
        return start

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        return None

    def __repr__(self) -> str:
        show = type(self)._value_repr_ or repr
        return f"<{type(self).__name__}.{self._name_}: {show(self._value_)}>"

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self._name_}"

    def __format__(self, format_spec: str) -> str:
        return str.__format__(str(self), format_spec)

    def __hash__(self) -> int:
        return hash(self._name_)

    def __reduce_ex__(self, proto: Any) -> Any:
        return getattr, (type(self), self._name_)

    def __dir__(self) -> list[str]:
        cls = type(self)
        names = {"__class__", "__doc__", "__eq__", "__hash__", "__module__"}
        if cls._member_type_ is not object:
            names.update(object.__dir__(self))
        names.update(name for name in getattr(self, "__dict__", ()) if name[0] != "_")
        names.update(name for base in cls.__mro__ for name in vars(base) if name[0] != "_")
        return sorted(names)

    @property
    def name(self) -> Any:
        return self._name_

    @property
    def value(self) -> Any:
        return self._value_


_roots["Enum"] = Enum


class ReprEnum(Enum):
    """Members show as members only in their repr; str() and format() are the data type's."""


_roots["ReprEnum"] = ReprEnum


class IntEnum(int, ReprEnum):
    pass


class StrEnum(str, ReprEnum):
    def __new__(cls, *values: Any) -> Any:
        if len(values) > 3:
            raise TypeError(f"too many arguments for str(): {values!r}")
        if len(values) == 1 and not isinstance(values[0], str):
            raise TypeError(f"{values[0]!r} is not a string")
        for role, given in zip(("encoding", "errors"), values[1:], strict=False):
            if not isinstance(given, str):
                raise TypeError(f"{role} must be a string, not {given!r}")
        text = str(*values)
        made = str.__new__(cls, text)
        made._value_ = text
        return made

    def _generate_next_value_(name: Any, start: Any, count: int, last_values: Any) -> Any:
        return name.lower()


def _members_of(enumeration: Any) -> list[Any]:
    return list(enumeration)


class FlagBoundary(StrEnum):
    """What a flag does with bits that have no name."""

    STRICT = auto()
    CONFORM = auto()
    EJECT = auto()
    KEEP = auto()


STRICT, CONFORM, EJECT, KEEP = _members_of(FlagBoundary)


# Flags


def _iter_bits_lsb(num: Any) -> Any:
    bits = num.value if isinstance(num, Enum) else num
    if bits < 0:
        raise ValueError(f"{num!r} is not a positive integer")
    yield from [1 << position for position in range(bits.bit_length()) if bits >> position & 1]


def show_flag_values(value: int) -> list[int]:
    return list(_iter_bits_lsb(value))


def bin(num: int, max_bits: Any = None) -> str:
    """Two's complement, with the sign bit set apart."""
    width = max(num.bit_length(), max_bits or 0)
    digits = f"{num % (1 << width):0{width}b}" if width else ""
    return f"0b{int(num < 0)} {digits}"


def _within_boundary(cls: Any, value: int) -> int:
    """Applies STRICT, CONFORM or KEEP to a value with stray bits."""
    mask = cls._flag_mask_
    if cls._boundary_ is STRICT:
        width = max(value.bit_length(), mask.bit_length())
        raise ValueError(
            f"{cls!r} invalid value {value!r}\n"
            f"    given {bin(value, width)}\n  allowed {bin(mask, width)}"
        )
    if cls._boundary_ is CONFORM:
        return value & mask
    if cls._boundary_ is not KEEP:
        raise ValueError(f"{cls!r} unknown flag boundary {cls._boundary_!r}")
    return value if value >= 0 else value + max(cls._all_bits_ + 1, 1 << value.bit_length())


def _combination(cls: Any, value: int) -> Any:
    """A new member that stands for several bits, or for none."""
    kind = cls._member_type_
    made = object.__new__(cls) if kind is object else kind.__new__(cls, value)
    if not hasattr(made, "_value_"):
        made._value_ = value
    named, stray = value & cls._flag_mask_, value & ~cls._flag_mask_
    made._name_ = None
    if named:
        names = "|".join([flag._name_ for flag in cls._iter_member_(named)])
        made._name_ = f"{names}|{cls._numeric_repr_(stray)}" if stray else names
    return made


class Flag(Enum):
    _numeric_repr_: Any = repr
    _flag_mask_: int
    _all_bits_: int
    _boundary_: Any
    _value2member_map_: dict[int, Any]
    _member_map_: dict[str, Any]

    def _generate_next_value_(name: Any, start: Any, count: int, last_values: Any) -> Any:
        if not count:
            return 1 if start is None else start
        highest = max(last_values)
        if not hasattr(highest, "bit_length"):
            raise TypeError(f"invalid flag value {highest!r}")
        return 1 << highest.bit_length()

    @classmethod
    def _iter_member_by_value_(cls, value: int) -> Any:
        return (cls._value2member_map_.get(bit) for bit in _iter_bits_lsb(value & cls._flag_mask_))

    _iter_member_: Any = _iter_member_by_value_

    @classmethod
    def _iter_member_by_def_(cls, value: int) -> Any:
        return iter(sorted(cls._iter_member_by_value_(value), key=lambda flag: flag._sort_order_))

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        if not isinstance(value, int):
            raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")
        span = cls._all_bits_
        if not ~span <= value <= span or value & span & ~cls._flag_mask_:
            if cls._boundary_ is EJECT:
                return value
            value = _within_boundary(cls, value)
        bits = value + span + 1 if value < 0 else value
        known = cls._value2member_map_
        if bits not in known:
            known[bits] = _combination(cls, bits)
        return known.setdefault(value, known[bits])

    def __reduce_ex__(self, proto: Any) -> Any:
        from operator import or_

        cls, value = type(self), self._value_
        named, stray = value & cls._flag_mask_, value & ~cls._flag_mask_
        if named and stray:
            return or_, (cls(named), stray)
        if named and self._name_ not in cls._member_map_:
            lowest = named & -named
            return or_, (cls(named ^ lowest), cls._value2member_map_.get(lowest))
        return (cls, (value,)) if self._name_ is None else (getattr, (cls, self._name_))

    def __contains__(self, other: Any) -> bool:
        if not isinstance(other, type(self)):
            raise TypeError(
                f"unsupported operand type(s) for 'in': {type(other).__qualname__!r} and "
                f"{type(self).__qualname__!r}"
            )
        return other._value_ & ~self._value_ == 0

    def __iter__(self) -> Any:
        yield from self._iter_member_(self._value_)

    def __len__(self) -> int:
        return self._value_.bit_count()

    def __bool__(self) -> bool:
        return self._value_ != 0

    def __repr__(self) -> str:
        cls = type(self)
        suffix = "" if self._name_ is None else f".{self._name_}"
        return f"<{cls.__name__}{suffix}: {(cls._value_repr_ or repr)(self._value_)}>"

    def __str__(self) -> str:
        suffix = f"({self._value_!r})" if self._name_ is None else f".{self._name_}"
        return type(self).__name__ + suffix

    def __or__(self, other: Any) -> Any:
        bits = _bits_of(self, other)
        return NotImplemented if bits is None else type(self)(self._value_ | bits)

    def __and__(self, other: Any) -> Any:
        bits = _bits_of(self, other)
        return NotImplemented if bits is None else type(self)(self._value_ & bits)

    def __xor__(self, other: Any) -> Any:
        bits = _bits_of(self, other)
        return NotImplemented if bits is None else type(self)(self._value_ ^ bits)

    __ror__, __rand__, __rxor__ = __or__, __and__, __xor__

    def __invert__(self) -> Any:
        keeps_all = self._boundary_ is KEEP
        return type(self)(~self._value_ if keeps_all else self._flag_mask_ ^ self._value_)


def _bits_of(flag: Any, other: Any) -> Any:
    """The other operand as a number, or None if it cannot be combined with this flag."""
    if isinstance(other, type(flag)):
        return other._value_
    is_number = flag._member_type_ is not object and isinstance(other, flag._member_type_)
    return other if is_number else None


_roots["Flag"] = Flag
Flag._boundary_, Flag._flag_mask_, Flag._all_bits_ = CONFORM, 0, 0


class IntFlag(int, ReprEnum, Flag, boundary=KEEP):  # type: ignore[call-arg, misc]
    pass


# Decorators


def _aliases_of(enumeration: Any) -> str:
    members = enumeration.__members__.items()
    return ", ".join([f"{name} -> {item.name}" for name, item in members if name != item.name])


def unique(enumeration: Any) -> Any:
    if aliases := _aliases_of(enumeration):
        raise ValueError(f"duplicate values found in {enumeration!r}: {aliases}")
    return enumeration


def _check_unique(enumeration: Any) -> None:
    if aliases := _aliases_of(enumeration):
        raise ValueError(f"aliases found in {enumeration!r}: {aliases}")


def _check_continuous(enumeration: Any) -> None:
    values = {item.value for item in enumeration}
    if len(values) < 2:
        return
    low, high = min(values), max(values)
    is_flag = issubclass(enumeration, Flag)
    between: Any = range(low, high)
    if is_flag:
        between = [1 << bit for bit in range(low.bit_length(), high.bit_length())]
    gaps = ", ".join([str(value) for value in between if value not in values])
    if gaps:
        kind = "flag" if is_flag else "enum"
        raise ValueError(f"invalid {kind} {enumeration.__name__!r}: missing values {gaps}"[:256])


def _check_named_flags(enumeration: Any) -> None:
    named = sum(flag.value for flag in enumeration)
    faulty, unnamed = [], 0
    for name, flag in enumeration.__members__.items():
        if flag.value > 0 and flag.value & ~named:
            faulty.append(name)
            unnamed |= flag.value & ~named
    if not faulty:
        return
    subject = f"aliases {', '.join(faulty[:-1])} and {faulty[-1]} are"
    if len(faulty) == 1:
        subject = f"alias {faulty[0]} is"
    raise ValueError(
        f"invalid Flag {enumeration.__name__!r}: {subject} missing "
        f"{'value' if _is_single_bit(unnamed) else 'combined values of'} {unnamed:#x} "
        "[use enum.show_flag_values(value) for details]"
    )


class EnumCheck(StrEnum):
    CONTINUOUS = "no skipped integer values"
    NAMED_FLAGS = "multi-flag aliases may not contain unnamed flags"
    UNIQUE = "one name per value"


CONTINUOUS, NAMED_FLAGS, UNIQUE = _members_of(EnumCheck)
_CHECKS = {CONTINUOUS: _check_continuous, NAMED_FLAGS: _check_named_flags, UNIQUE: _check_unique}


class verify:
    def __init__(self, *checks: Any):
        self.checks = checks

    def __call__(self, enumeration: Any) -> Any:
        if not issubclass(enumeration, Enum):
            raise TypeError("the 'verify' decorator only works with Enum and Flag")
        for check in self.checks:
            if check in _CHECKS:
                _CHECKS[check](enumeration)
        return enumeration


# Members that are also names of their module


def _short_module(item: Any) -> str:
    return type(item).__module__.rpartition(".")[2]


def global_enum_repr(self: Any) -> str:
    return f"{_short_module(self)}.{self._name_}"


def global_flag_repr(self: Any) -> str:
    module = _short_module(self)
    if self._name_ is None:
        return f"{module}.{type(self).__name__}({self._value_!r})"
    parts = self._name_.split("|")
    return "|".join([part if part[:1].isdigit() else f"{module}.{part}" for part in parts])


def global_str(self: Any) -> str:
    return f"{type(self).__name__}({self._value_!r})" if self._name_ is None else self._name_


def global_enum(cls: Any, update_str: bool = False) -> Any:
    import sys

    cls.__repr__ = global_flag_repr if issubclass(cls, Flag) else global_enum_repr
    if update_str or not issubclass(cls, ReprEnum):
        cls.__str__ = global_str
    vars(sys.modules[cls.__module__]).update(cls.__members__)
    return cls


def _reduce_ex_by_global_name(self: Any, proto: Any) -> str:
    return self.name


def _simple_enum(etype: Any = Enum, *, boundary: Any = None, use_args: Any = None) -> Any:
    """Makes an enumeration out of a plain class."""

    def convert(cls: type) -> Any:
        namespace = EnumType.__prepare__(cls.__name__, (etype,))
        for name, value in vars(cls).items():
            if name not in ("__dict__", "__weakref__"):
                namespace[name] = value.__func__ if name == "__new__" else value
        return EnumType(cls.__name__, (etype,), namespace, boundary=boundary)

    return convert


def _test_simple_enum(checked_enum: Any, simple_enum: Any) -> None:
    """Raises unless two enumerations have the same members."""
    checked, simple = [
        {name: item._value_ for name, item in enumeration.__members__.items()}
        for enumeration in (checked_enum, simple_enum)
    ]
    if checked != simple:
        raise TypeError(f"enum mismatch:\n   checked -> {checked}\n   simple  -> {simple}")
