"""What annotations are built from: special forms, type variables and subscripted aliases."""

import _classes

__name__ = "typing"  # Programs know these classes by that module's name.

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NoneType = type(None)
CACHE_SIZE = 128


def unite(*members: Any) -> Any:
    return Union[members]


def as_tuple(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)


def distinct(items: Any) -> tuple[Any, ...]:
    return tuple(dict.fromkeys(items))


def show(value: Any) -> str:
    """How a value reads inside the brackets of an annotation."""
    if isinstance(value, type):
        prefix = "" if value.__module__ == "builtins" else f"{value.__module__}."
        return prefix + value.__qualname__
    if isinstance(value, _classes.function):
        return value.__name__
    return "..." if value is ... else repr(value)


def show_all(values: Any) -> str:
    return ", ".join(map(show, values))


def remembered(build: Any) -> Any:
    """Makes equal subscripts of one object give the very same alias."""
    made: dict[Any, Any] = {}

    def subscript(owner: Any, given: Any) -> Any:
        key = owner, given
        try:
            return made[key]
        except KeyError:
            pass
        except TypeError:
            return build(owner, given)
        alias = build(owner, given)
        if len(made) >= CACHE_SIZE:
            made.clear()
        made[key] = alias
        return alias

    return subscript


def convert(value: Any, module: Any = None, in_class: bool = False) -> Any:
    if isinstance(value, str):
        return ForwardRef(value, module=module, is_class=in_class)
    return NoneType if value is None else value


def check_type(
    value: Any, context: str, is_argument: bool = True, module: Any = None, in_class: bool = False
) -> Any:
    """Converts a type argument, and refuses what cannot be one."""
    value = convert(value, module, in_class)
    if isinstance(value, _GenericAlias):
        origin = value.__origin__
        if (
            is_generic_root(origin)
            or (origin is ClassVar and not in_class)
            or (origin is Final and is_argument and not in_class)
        ):
            raise TypeError(f"{value} is not valid as type argument")
    elif isinstance(value, _SpecialForm) or is_generic_root(value):
        if value not in COMPLETE_FORMS and not (in_class and value in (ClassVar, Final)):
            raise TypeError(f"Plain {value} is not valid as type argument")
    elif type(value) is tuple:
        raise TypeError(f"{context} Got {value!r:.100}.")
    return value


# Generic, and Protocol once that is loaded.
generic_roots: list[Any] = []


def is_generic_root(value: Any) -> bool:
    return isinstance(value, type) and value in generic_roots


def is_parameter_list(value: Any) -> bool:
    return value is ... or isinstance(value, (tuple, list, ParamSpec, _ConcatenateGenericAlias))


def is_unpacked_variadic(value: Any) -> bool:
    return not isinstance(value, type) and getattr(
        value, "__typing_is_unpacked_typevartuple__", False
    )


def parameters_of(arguments: Any) -> tuple[Any, ...]:
    """The type variables that occur in `arguments`, in order."""
    found: list[Any] = []
    for argument in arguments:
        if isinstance(argument, type):
            continue
        if hasattr(argument, "__typing_subst__"):
            inner: Any = (argument,)
        else:
            inner = getattr(argument, "__parameters__", ())
        found += [variable for variable in inner if variable not in found]
    return tuple(found)


def check_count(generic: Any, given: Any, expected: int) -> None:
    if not expected:
        raise TypeError(f"{generic} is not a generic class")
    if len(given) != expected:
        raise TypeError(
            f"Too {'many' if len(given) > expected else 'few'} arguments for {generic}; "
            f"actual {len(given)}, expected {expected}"
        )


def group_arguments(generic: Any, parameters: Any, given: Any) -> Any:
    """One argument for each parameter: a variadic one takes several as a tuple."""
    for parameter in parameters:
        prepare = getattr(parameter, "__typing_prepare_subst__", None)
        if prepare is not None:
            given = prepare(generic, given)
    check_count(generic, given, len(parameters))
    return given


def substitute(alias: Any, arguments: Any, parameters: Any, given: Any) -> tuple[Any, ...]:
    """The arguments of an alias, with `given` in place of its type variables."""
    spread: list[Any] = []
    for item in as_tuple(given):
        inner = getattr(item, "__typing_unpacked_tuple_args__", None)
        is_fixed = isinstance(inner, tuple) and inner[-1:] != (...,)
        spread += inner if inner is not None and is_fixed else [item]
    values = dict(zip(parameters, group_arguments(alias, parameters, tuple(spread)), strict=True))

    result: list[Any] = []
    for old in arguments:
        if isinstance(old, type):
            new: Any = old
        elif hasattr(old, "__typing_subst__"):
            new = old.__typing_subst__(values[old])
        elif getattr(old, "__parameters__", ()):
            filling: list[Any] = []
            for variable in old.__parameters__:
                is_variadic = isinstance(variable, TypeVarTuple)
                filling += values[variable] if is_variadic else [values[variable]]
            new = old[tuple(filling)]
        else:
            new = old
        result += new if is_unpacked_variadic(old) else [new]
    return tuple(result)


class _Final:
    """Only this module may derive from these classes."""

    __slots__ = ("__weakref__",)

    def __init_subclass__(cls, /, **keywords: Any) -> None:
        if cls.__module__ != "typing":
            raise TypeError("Cannot subclass special typing classes")


class _Joinable:
    __slots__ = ()

    def __or__(self, other: Any) -> Any:
        return unite(self, other)

    def __ror__(self, other: Any) -> Any:
        return unite(other, self)


class _Atom:
    """A copy of one is itself."""

    __slots__ = ()

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, memo: Any) -> Any:
        return self


class _SpecialForm(_Final, _Joinable):
    __slots__ = ("_name", "_build")
    __iter__ = None

    def __init__(self, name: str, build: Any = None):
        self._name, self._build = name, build

    def __getattr__(self, name: str) -> str:
        if name in ("__name__", "__qualname__"):
            return self._name
        raise AttributeError(name)

    def __repr__(self) -> str:
        return f"typing.{self._name}"

    def __reduce__(self) -> str:
        return self._name

    def __getitem__(self, given: Any) -> Any:
        if self._build is None:
            raise TypeError(f"{self} is not subscriptable")
        return self._build(self, given)

    def __mro_entries__(self, bases: Any) -> Any:
        raise TypeError(f"Cannot subclass {self!r}")

    def __call__(self, *args: Any, **kwds: Any) -> Any:
        raise TypeError(f"Cannot instantiate {self!r}")

    def __instancecheck__(self, obj: Any) -> bool:
        raise TypeError(f"{self} cannot be used with isinstance()")

    def __subclasscheck__(self, cls: Any) -> bool:
        raise TypeError(f"{self} cannot be used with issubclass()")


class _LiteralSpecialForm(_SpecialForm):
    __slots__ = ()

    def __getitem__(self, given: Any) -> Any:
        return self._build(self, tuple([(value, type(value)) for value in as_tuple(given)]))


class ForwardRef(_Final, _Joinable):
    """An annotation that was written as a string."""

    __slots__ = (
        "__forward_arg__",
        "__forward_code__",
        "__forward_evaluated__",
        "__forward_value__",
        "__forward_is_argument__",
        "__forward_is_class__",
        "__forward_module__",
    )

    def __init__(
        self, arg: str, is_argument: bool = True, module: Any = None, *, is_class: bool = False
    ):
        if not isinstance(arg, str):
            raise TypeError(f"Forward reference must be a string -- got {arg!r}")
        try:
            source = f"({arg},)[0]" if arg[0] == "*" else arg
            self.__forward_code__ = compile(source, "<string>", "eval")
        except SyntaxError:
            raise SyntaxError(f"Forward reference must be an expression -- got {arg!r}")  # noqa: B904
        self.__forward_arg__ = arg
        self.__forward_evaluated__ = False
        self.__forward_value__ = None
        self.__forward_is_argument__ = is_argument
        self.__forward_is_class__ = is_class
        self.__forward_module__ = module

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ForwardRef):
            return NotImplemented
        if self.__forward_arg__ != other.__forward_arg__:
            return False
        if self.__forward_evaluated__ and other.__forward_evaluated__:
            return self.__forward_value__ == other.__forward_value__
        return self.__forward_module__ == other.__forward_module__

    def __hash__(self) -> int:
        return hash((self.__forward_arg__, self.__forward_module__))

    def __repr__(self) -> str:
        module = self.__forward_module__
        suffix = "" if module is None else f", module={module!r}"
        return f"ForwardRef({self.__forward_arg__!r}{suffix})"


# Type variables


class _Variable(_Final, _Atom):
    def __init__(self, name: str):
        self.__name__ = name

    def _describe(self, covariant: Any, contravariant: Any, bound: Any) -> None:
        if covariant and contravariant:
            raise ValueError("Bivariant types are not supported.")
        self.__covariant__, self.__contravariant__ = bool(covariant), bool(contravariant)
        self.__bound__ = check_type(bound, "Bound must be a type.") if bound else None

    def __repr__(self) -> str:
        sign = "+" if self.__covariant__ else "-" if self.__contravariant__ else "~"
        return sign + self.__name__

    def __reduce__(self) -> str:
        return self.__name__


class TypeVar(_Variable, _Joinable):
    def __init__(
        self,
        name: str,
        *constraints: Any,
        bound: Any = None,
        covariant: bool = False,
        contravariant: bool = False,
    ):
        super().__init__(name)
        self._describe(covariant, contravariant, bound)
        if constraints and bound is not None:
            raise TypeError("Constraints cannot be combined with bound=...")
        if len(constraints) == 1:
            raise TypeError("A single constraint is not allowed")
        context = "TypeVar(name, constraint, ...): constraints must be types."
        self.__constraints__ = tuple([check_type(item, context) for item in constraints])
        self.__module__ = _classes.calling_module()

    def __typing_subst__(self, arg: Any) -> Any:
        arg = check_type(arg, "Parameters to generic types must be types.")
        is_starred = isinstance(arg, _classes.GenericAlias) and arg.__unpacked__
        if is_starred or isinstance(arg, _UnpackGenericAlias):
            raise TypeError(f"{arg} is not valid as type argument")
        return arg


class TypeVarTuple(_Variable):
    def __init__(self, name: str):
        super().__init__(name)
        self.__module__ = _classes.calling_module()

    def __iter__(self) -> Any:
        yield Unpack[self]

    def __repr__(self) -> str:
        return self.__name__

    def __typing_subst__(self, arg: Any) -> Any:
        raise TypeError("Substitution of bare TypeVarTuple is not supported")

    def __typing_prepare_subst__(self, alias: Any, args: Any) -> Any:
        parameters = alias.__parameters__
        before = parameters.index(self)
        after = len(parameters) - before - 1
        if any(isinstance(other, TypeVarTuple) for other in parameters[before + 1 :]):
            raise TypeError(f"More than one TypeVarTuple parameter in {alias}")

        # A *tuple[X, ...] among the arguments lends an X to each parameter that lacks one.
        endless = [
            (position, inner[0])
            for position, item in enumerate(args)
            if not isinstance(item, type)
            and (inner := getattr(item, "__typing_unpacked_tuple_args__", None))
            and inner[1:] == (...,)
        ]
        if len(endless) > 1:
            raise TypeError("More than one unpacked arbitrary-length tuple argument")
        if endless:
            position, filler = endless[0]
            lead = [filler] * (before - position)
            trail = [filler] * (after - (len(args) - position - 1))
            args = (*args[:position], *lead, args[position], *trail, *args[position + 1 :])
        elif len(args) < before + after:
            raise TypeError(
                f"Too few arguments for {alias}; "
                f"actual {len(args)}, expected at least {before + after}"
            )
        end = len(args) - after
        return (*args[:before], tuple(args[before:end]), *args[end:])


class _ParamSpecPart(_Final, _Atom):
    _suffix = ""

    def __init__(self, origin: Any):
        self.__origin__ = origin

    def __repr__(self) -> str:
        return f"{self.__origin__.__name__}.{self._suffix}"

    def __eq__(self, other: Any) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return self.__origin__ == other.__origin__


class ParamSpecArgs(_ParamSpecPart):
    _suffix = "args"


class ParamSpecKwargs(_ParamSpecPart):
    _suffix = "kwargs"


class ParamSpec(_Variable, _Joinable):
    args = property(ParamSpecArgs)
    kwargs = property(ParamSpecKwargs)

    def __init__(
        self, name: str, *, bound: Any = None, covariant: bool = False, contravariant: bool = False
    ):
        super().__init__(name)
        self._describe(covariant, contravariant, bound)
        self.__module__ = _classes.calling_module()

    def __typing_subst__(self, arg: Any) -> Any:
        if not is_parameter_list(arg):
            raise TypeError(
                f"Expected a list of types, an ellipsis, ParamSpec, or Concatenate. Got {arg}"
            )
        if isinstance(arg, (list, tuple)):
            return tuple([check_type(item, "Expected a type.") for item in arg])
        return arg

    def __typing_prepare_subst__(self, alias: Any, args: Any) -> Any:
        position = alias.__parameters__.index(self)
        if position >= len(args):
            raise TypeError(f"Too few arguments for {alias}")
        if len(alias.__parameters__) == 1 and not is_parameter_list(args[0]):
            return (args,)
        if isinstance(args[position], list):
            return (*args[:position], tuple(args[position]), *args[position + 1 :])
        return args


# Aliases

OWN_ATTRIBUTES = frozenset(["_name", "_inst", "_nparams", "_home"])


def is_dunder(name: str) -> bool:
    return name[:2] == "__" and name[-2:] == "__"


class _BaseGenericAlias(_Final, _Joinable):
    """Stands for a class, its __origin__, and passes ordinary attributes on to it."""

    _name: Any
    _inst: bool

    def __getattr__(self, name: str) -> Any:
        if name in ("__name__", "__qualname__"):
            return self._name or self.__origin__.__name__
        if is_dunder(name) or name in OWN_ATTRIBUTES:
            raise AttributeError(name)
        return getattr(self.__origin__, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if is_dunder(name) or name in OWN_ATTRIBUTES:
            object.__setattr__(self, name, value)
        else:
            setattr(self.__origin__, name, value)

    def __dir__(self) -> Any:
        passed_on = [name for name in dir(self.__origin__) if not is_dunder(name)]
        return list({*object.__dir__(self), *passed_on})

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not self._inst:
            raise TypeError(
                f"Type {self._name} cannot be instantiated; "
                f"use {self.__origin__.__name__}() instead"
            )
        made = self.__origin__(*args, **kwargs)
        try:
            made.__orig_class__ = self
        except AttributeError:
            pass
        return made

    def __mro_entries__(self, bases: Any) -> tuple[Any, ...]:
        entries = [] if self.__origin__ in bases else [self.__origin__]
        for later in bases[bases.index(self) + 1 :]:
            if isinstance(later, _BaseGenericAlias) or issubclass(later, Generic):
                return tuple(entries)
        return (*entries, Generic)

    def __instancecheck__(self, obj: Any) -> bool:
        return self.__subclasscheck__(type(obj))

    def __subclasscheck__(self, cls: Any) -> bool:
        raise TypeError("Subscripted generics cannot be used with class and instance checks")


class _GenericAlias(_BaseGenericAlias):
    def __init__(self, origin: Any, args: Any, *, inst: bool = True, name: Any = None):
        args = as_tuple(args)
        vars(self).update(
            _inst=inst,
            _name=name,
            __origin__=origin,
            __args__=args,
            __parameters__=parameters_of(args),
        )
        if not name:
            self.__module__ = origin.__module__

    def copy_with(self, args: Any) -> Any:
        return type(self)(self.__origin__, args, inst=self._inst, name=self._name)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _GenericAlias):
            return NotImplemented
        return self.__origin__ == other.__origin__ and self.__args__ == other.__args__

    def __hash__(self) -> int:
        return hash((self.__origin__, self.__args__))

    def _filled(self, given: Any) -> Any:
        if is_generic_root(self.__origin__):
            raise TypeError(f"Cannot subscript already-subscripted {self}")
        if not self.__parameters__:
            raise TypeError(f"{self} is not a generic class")
        given = tuple(map(convert, as_tuple(given)))
        return self.copy_with(substitute(self, self.__args__, self.__parameters__, given))

    __getitem__ = remembered(_filled)

    def __repr__(self) -> str:
        name = f"typing.{self._name}" if self._name else show(self.__origin__)
        return f"{name}[{show_all(self.__args__) or '()'}]"

    def _recipe(self, given: Any) -> Any:
        import operator
        import typing

        origin = getattr(typing, self._name) if self._name else self.__origin__
        return operator.getitem, (origin, given)

    def __reduce__(self) -> Any:
        given = self.__args__
        return self._recipe(
            given[0] if len(given) == 1 and not isinstance(given[0], tuple) else given
        )

    def __mro_entries__(self, bases: Any) -> tuple[Any, ...]:
        if isinstance(self.__origin__, _SpecialForm):
            raise TypeError(f"Cannot subclass {self!r}")
        if self._name:
            return super().__mro_entries__(bases)
        if self.__origin__ is Generic:
            later = bases[bases.index(self) + 1 :]
            if any(root in bases for root in generic_roots[1:]) or any(
                isinstance(base, _BaseGenericAlias) and base is not self for base in later
            ):
                return ()
        return (self.__origin__,)

    def __iter__(self) -> Any:
        yield Unpack[self]


class _SpecialGenericAlias(_BaseGenericAlias):
    """List, Iterable and their like. `home` is the module and name of the class that it stands
    for, which is imported only when needed."""

    __iter__ = None

    def __init__(self, name: str, home: tuple[str, str], nparams: int, inst: bool = True):
        vars(self).update(_name=name, _home=home, _nparams=nparams, _inst=inst)

    def __getattr__(self, name: str) -> Any:
        if name != "__origin__":
            return super().__getattr__(name)
        module, attribute = self._home
        self.__origin__ = getattr(_classes.library_module(module), attribute)
        return self.__origin__

    def copy_with(self, args: Any) -> Any:
        return _GenericAlias(self.__origin__, args, inst=self._inst, name=self._name)

    def _arguments(self, given: Any) -> tuple[Any, ...]:
        context = "Parameters to generic types must be types."
        arguments = tuple([check_type(item, context) for item in as_tuple(given)])
        check_count(self, arguments, self._nparams)
        return arguments

    __getitem__ = remembered(lambda self, given: self.copy_with(self._arguments(given)))

    def __repr__(self) -> str:
        return f"typing.{self._name}"

    def __reduce__(self) -> str:
        return self._name

    def __subclasscheck__(self, cls: Any) -> bool:
        if isinstance(cls, _GenericAlias):
            return super().__subclasscheck__(cls)
        is_alias = isinstance(cls, _SpecialGenericAlias)
        return issubclass(cls.__origin__ if is_alias else cls, self.__origin__)


class _TupleType(_SpecialGenericAlias):
    def _arguments(self, given: Any) -> tuple[Any, ...]:
        given = as_tuple(given)
        if len(given) > 1 and given[-1] is ...:
            context = "Tuple[t, ...]: t must be a type."
            return (*[check_type(item, context) for item in given[:-1]], ...)
        context = "Tuple[t0, t1, ...]: each t must be a type."
        return tuple([check_type(item, context) for item in given])


class _CallableGenericAlias(_GenericAlias):
    __iter__: Any = None

    def _signature(self) -> tuple[Any, Any]:
        *parameters, result = self.__args__
        is_whole = len(parameters) == 1 and is_parameter_list(parameters[0])
        return parameters[0] if is_whole else parameters, result

    def copy_with(self, args: Any) -> Any:
        flat: list[Any] = []
        for item in args:
            flat += item if isinstance(item, tuple) else [item]
        return super().copy_with(tuple(flat))

    def __repr__(self) -> str:
        parameters, result = self._signature()
        shown = f"[{show_all(parameters)}]" if isinstance(parameters, list) else show(parameters)
        return f"typing.Callable[{shown}, {show(result)}]"

    def __reduce__(self) -> Any:
        return self._recipe(self._signature())


class _CallableType(_SpecialGenericAlias):
    def copy_with(self, args: Any) -> Any:
        return _CallableGenericAlias(self.__origin__, args, name=self._name)

    def _arguments(self, given: Any) -> tuple[Any, ...]:
        parameters, result = given
        result = check_type(result, "Callable[args, result]: result must be a type.")
        return (*map(convert, as_tuple(parameters)), result)

    def __getitem__(self, given: Any) -> Any:
        if not isinstance(given, tuple) or len(given) != 2:
            raise TypeError("Callable must be used as Callable[[arg, ...], result].")
        parameters, result = given
        if isinstance(parameters, list):
            parameters = tuple(parameters)
        return super().__getitem__((parameters, result))


class _UnionGenericAlias(_GenericAlias):
    __iter__: Any = None

    def copy_with(self, args: Any) -> Any:
        return unite(*args)

    def __eq__(self, other: Any) -> bool:
        if not isinstance(other, (_UnionGenericAlias, _classes.UnionType)):
            return NotImplemented
        return set(self.__args__) == set(other.__args__)

    def __hash__(self) -> int:
        return hash(frozenset(self.__args__))

    def __repr__(self) -> str:
        others = [member for member in self.__args__ if member is not NoneType]
        if len(self.__args__) == 2 and len(others) == 1:
            return f"typing.Optional[{show(others[0])}]"
        return super().__repr__()

    def __subclasscheck__(self, cls: Any) -> bool:
        return any(issubclass(cls, member) for member in self.__args__)

    def __reduce__(self) -> Any:
        return super().__reduce__()[0], (Union, self.__args__)


class _LiteralGenericAlias(_GenericAlias):
    def _typed_values(self) -> frozenset[Any]:
        return frozenset([(value, type(value)) for value in self.__args__])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _LiteralGenericAlias):
            return NotImplemented
        return self._typed_values() == other._typed_values()

    def __hash__(self) -> int:
        return hash(self._typed_values())


class _ConcatenateGenericAlias(_GenericAlias):
    def copy_with(self, args: Any) -> Any:
        *leading, last = args
        if isinstance(last, (list, tuple)):
            return (*leading, *last)
        if isinstance(last, _ConcatenateGenericAlias):
            args = (*leading, *last.__args__)
        return super().copy_with(args)


class _UnpackGenericAlias(_GenericAlias):
    def __repr__(self) -> str:
        return f"*{self.__args__[0]!r}"

    def __getitem__(self, given: Any) -> Any:
        return given if self.__typing_is_unpacked_typevartuple__ else super().__getitem__(given)

    @property
    def __typing_unpacked_tuple_args__(self) -> Any:
        packed = self.__args__[0]
        return packed.__args__ if isinstance(packed, _GenericAlias) else None

    @property
    def __typing_is_unpacked_typevartuple__(self) -> bool:
        return isinstance(self.__args__[0], TypeVarTuple)


# Special forms


def build_qualifier(form: _SpecialForm, given: Any) -> Any:
    if form._name.endswith("Required"):
        context = f"{form._name} accepts only a single type."
    else:
        context = f"{form} accepts only single type."
    kind = _UnpackGenericAlias if form is Unpack else _GenericAlias
    return kind(form, (check_type(given, context),))


def build_union(form: _SpecialForm, given: Any) -> Any:
    if given == ():
        raise TypeError("Cannot take a Union of no types.")
    flat: list[Any] = []
    for item in as_tuple(given):
        item = check_type(item, "Union[arg, ...]: each arg must be a type.")
        is_union = isinstance(item, (_UnionGenericAlias, _classes.UnionType))
        flat += item.__args__ if is_union else [item]
    members = distinct(flat)
    if len(members) == 1:
        return members[0]
    is_optional = len(members) == 2 and NoneType in members
    return _UnionGenericAlias(form, members, name="Optional" if is_optional else None)


def build_optional(form: _SpecialForm, given: Any) -> Any:
    return unite(check_type(given, f"{form} requires a single type."), NoneType)


def build_literal(form: _SpecialForm, typed_values: Any) -> Any:
    flat: Any = []
    for value, _ in typed_values:
        flat += value.__args__ if isinstance(value, _LiteralGenericAlias) else [value]
    try:
        flat = [value for value, _ in distinct((value, type(value)) for value in flat)]
    except TypeError:
        pass  # Values that cannot be hashed stay as they were written.
    return _LiteralGenericAlias(form, tuple(flat))


def build_concatenate(form: _SpecialForm, given: Any) -> Any:
    if given == ():
        raise TypeError("Cannot take a Concatenate of no types.")
    *leading, last = as_tuple(given)
    if last is not ... and not isinstance(last, ParamSpec):
        raise TypeError(
            "The last parameter to Concatenate should be a ParamSpec variable or ellipsis."
        )
    context = "Concatenate[arg, ...]: each arg must be a type."
    return _ConcatenateGenericAlias(form, (*[check_type(item, context) for item in leading], last))


NoReturn, Never, Self, LiteralString, TypeAlias = COMPLETE_FORMS = [
    _SpecialForm(name) for name in ("NoReturn", "Never", "Self", "LiteralString", "TypeAlias")
]
ClassVar, Final, TypeGuard, Required, NotRequired, Unpack = [
    _SpecialForm(name, remembered(build_qualifier))
    for name in ("ClassVar", "Final", "TypeGuard", "Required", "NotRequired", "Unpack")
]
Union = _SpecialForm("Union", remembered(build_union))
Optional = _SpecialForm("Optional", remembered(build_optional))
Literal = _LiteralSpecialForm("Literal", remembered(build_literal))
Concatenate = _SpecialForm("Concatenate", remembered(build_concatenate))


def subscript_class(cls: Any, given: Any) -> Any:
    given = tuple(map(convert, as_tuple(given)))
    if not is_generic_root(cls):
        flat: list[Any] = []
        grouped = group_arguments(cls, cls.__parameters__, given)
        for parameter, item in zip(cls.__parameters__, grouped, strict=True):
            flat += item if isinstance(parameter, TypeVarTuple) else [item]
        return _GenericAlias(cls, tuple(flat))

    start = f"Parameters to {cls.__name__}[...] must all be"
    if not given:
        raise TypeError(f"Parameter list to {cls.__qualname__}[...] cannot be empty")
    if not all(isinstance(v, (TypeVar, ParamSpec)) or is_unpacked_variadic(v) for v in given):
        raise TypeError(f"{start} type variables or parameter specification variables.")
    if len(distinct(given)) < len(given):
        raise TypeError(f"{start} unique")
    return _GenericAlias(cls, given)


def class_parameters(written_bases: Any) -> tuple[Any, ...]:
    """The type variables of a class. A Generic[...] among its bases gives their order."""
    used = parameters_of(written_bases)
    listings = [
        base.__parameters__
        for base in written_bases
        if isinstance(base, _GenericAlias) and base.__origin__ is Generic
    ]
    if len(listings) > 1:
        raise TypeError("Cannot inherit from Generic[...] multiple types.")
    listed = listings[0] if listings else used
    unlisted = [variable for variable in used if variable not in listed]
    if unlisted:
        raise TypeError(
            f"Some type variables ({show_all(unlisted)}) are not listed in "
            f"Generic[{show_all(listed)}]"
        )
    return listed


class Generic:
    __slots__ = ()
    _is_protocol = False
    __parameters__: tuple[Any, ...]

    __class_getitem__: Any = classmethod(remembered(subscript_class))

    def __init_subclass__(cls, *args: Any, **kwargs: Any) -> None:
        super().__init_subclass__(*args, **kwargs)
        written = vars(cls).get("__orig_bases__")
        is_exempt = cls.__name__ == "Protocol" or type(cls).__name__ == "_TypedDictMeta"
        if Generic in (written or (() if is_exempt else cls.__bases__)):
            raise TypeError("Cannot inherit from plain Generic")
        cls.__parameters__ = class_parameters(written) if written else ()


generic_roots.append(Generic)
