"""Abstract base classes."""

import _classes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
del TYPE_CHECKING

# Each registration may turn an earlier "no" into a "yes".
_registrations = 0


def get_cache_token() -> int:
    return _registrations


def abstractmethod(funcobj: Any) -> Any:
    funcobj.__isabstractmethod__ = True
    return funcobj


class abstractclassmethod(classmethod):
    __isabstractmethod__ = True

    def __init__(self, callable: Any):
        super().__init__(abstractmethod(callable))


class abstractstaticmethod(staticmethod):
    __isabstractmethod__ = True

    def __init__(self, callable: Any):
        super().__init__(abstractmethod(callable))


class abstractproperty(property):
    __isabstractmethod__ = True


class _abc_data:
    """The virtual subclasses of one abstract class, and the answers that it has given."""

    __slots__ = ("registered", "accepted", "refused", "refused_at")

    def __init__(self) -> None:
        self.registered: dict[type, None] = {}
        self.accepted: set[type] = set()
        self.refused: set[type] = set()
        self.refused_at = _registrations


def _abstract_names(cls: Any) -> frozenset[str]:
    names = [name for name, value in vars(cls).items() if _is_abstract(value)]
    for base in cls.__bases__:
        for name in getattr(base, "__abstractmethods__", ()):
            if _is_abstract(getattr(cls, name, None)):
                names.append(name)
    return frozenset(names)


def _is_abstract(value: Any) -> Any:
    return getattr(value, "__isabstractmethod__", False)


def _decide(cls: Any, candidate: Any) -> bool:
    verdict = cls.__subclasshook__(candidate)
    if verdict is True or verdict is False:
        return verdict
    if verdict is not NotImplemented:
        raise AssertionError("__subclasshook__ must return either False, True, or NotImplemented")
    if type.__subclasscheck__(cls, candidate):
        return True
    for registered in list(cls._abc_impl.registered):
        if issubclass(candidate, registered):
            return True
    children = cls.__subclasses__()
    if not isinstance(children, list):
        raise TypeError("__subclasses__() must return a list")
    for child in children:
        if issubclass(candidate, child):
            return True
    return False


class ABCMeta(type):
    _abc_impl: _abc_data

    def __new__(mcls, name: str, bases: Any, namespace: Any, /, **kwargs: Any) -> Any:
        cls: Any = super().__new__(mcls, name, bases, namespace, **kwargs)
        cls.__abstractmethods__ = _abstract_names(cls)
        cls._abc_impl = _abc_data()
        if "__abc_tpflags__" in namespace:
            flags = namespace["__abc_tpflags__"]
            if type(flags) is int and flags & 0x60 == 0x60:
                raise TypeError(
                    "__abc_tpflags__ cannot be both Py_TPFLAGS_SEQUENCE and Py_TPFLAGS_MAPPING"
                )
            _classes.set_pattern_flags(cls, flags)
            del cls.__abc_tpflags__
        return cls

    def register(cls: Any, subclass: Any) -> Any:
        global _registrations
        if not isinstance(subclass, type):
            raise TypeError("Can only register classes")
        if not issubclass(subclass, cls):
            if issubclass(cls, subclass):
                raise RuntimeError("Refusing to create an inheritance cycle")
            cls._abc_impl.registered[subclass] = None
            _registrations += 1
            _classes.set_pattern_flags(subclass, _classes.pattern_flags(cls))
        return subclass

    def __instancecheck__(cls, instance: Any) -> bool:
        data = cls._abc_impl
        claimed = instance.__class__
        if claimed in data.accepted:
            return True
        if claimed is not type(instance):
            return cls.__subclasscheck__(claimed) or cls.__subclasscheck__(type(instance))
        if claimed in data.refused and data.refused_at == _registrations:
            return False
        return cls.__subclasscheck__(claimed)

    def __subclasscheck__(cls, subclass: Any) -> bool:
        if not isinstance(subclass, type):
            raise TypeError("issubclass() arg 1 must be a class")
        data = cls._abc_impl
        if subclass in data.accepted:
            return True
        if data.refused_at != _registrations:
            data.refused.clear()
            data.refused_at = _registrations
        elif subclass in data.refused:
            return False
        verdict = _decide(cls, subclass)
        (data.accepted if verdict else data.refused).add(subclass)
        return verdict

    def _abc_registry_clear(cls) -> None:
        cls._abc_impl.registered.clear()

    def _abc_caches_clear(cls) -> None:
        cls._abc_impl.accepted.clear()
        cls._abc_impl.refused.clear()


def update_abstractmethods(cls: Any) -> Any:
    if hasattr(cls, "__abstractmethods__"):
        cls.__abstractmethods__ = _abstract_names(cls)
    return cls


class ABC(metaclass=ABCMeta):  # noqa: B024
    __slots__ = ()
