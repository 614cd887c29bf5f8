"""The records behind `from __future__ import ...`. The compiler acts on the statement itself."""

CO_NESTED = 0x10
CO_GENERATOR_ALLOWED = 0
CO_FUTURE_DIVISION = 0x20000
CO_FUTURE_ABSOLUTE_IMPORT = 0x40000
CO_FUTURE_WITH_STATEMENT = 0x80000
CO_FUTURE_PRINT_FUNCTION = 0x100000
CO_FUTURE_UNICODE_LITERALS = 0x200000
CO_FUTURE_BARRY_AS_BDFL = 0x400000
CO_FUTURE_GENERATOR_STOP = 0x800000
CO_FUTURE_ANNOTATIONS = 0x1000000


class _Feature:
    def __init__(self, optionalRelease: object, mandatoryRelease: object, compiler_flag: int):
        self.optional, self.mandatory = optionalRelease, mandatoryRelease
        self.compiler_flag = compiler_flag

    def getOptionalRelease(self) -> object:
        return self.optional

    def getMandatoryRelease(self) -> object:
        return self.mandatory

    def __repr__(self) -> str:
        return f"_Feature({self.optional!r}, {self.mandatory!r}, {self.compiler_flag!r})"


_PYTHON_3 = (3, 0, 0, "alpha", 0)
_FEATURES = {
    "nested_scopes": ((2, 1, 0, "beta", 1), (2, 2, 0, "alpha", 0), CO_NESTED),
    "generators": ((2, 2, 0, "alpha", 1), (2, 3, 0, "final", 0), CO_GENERATOR_ALLOWED),
    "division": ((2, 2, 0, "alpha", 2), _PYTHON_3, CO_FUTURE_DIVISION),
    "absolute_import": ((2, 5, 0, "alpha", 1), _PYTHON_3, CO_FUTURE_ABSOLUTE_IMPORT),
    "with_statement": ((2, 5, 0, "alpha", 1), (2, 6, 0, "alpha", 0), CO_FUTURE_WITH_STATEMENT),
    "print_function": ((2, 6, 0, "alpha", 2), _PYTHON_3, CO_FUTURE_PRINT_FUNCTION),
    "unicode_literals": ((2, 6, 0, "alpha", 2), _PYTHON_3, CO_FUTURE_UNICODE_LITERALS),
    "barry_as_FLUFL": ((3, 1, 0, "alpha", 2), (4, 0, 0, "alpha", 0), CO_FUTURE_BARRY_AS_BDFL),
    "generator_stop": ((3, 5, 0, "beta", 1), (3, 7, 0, "alpha", 0), CO_FUTURE_GENERATOR_STOP),
    "annotations": ((3, 7, 0, "beta", 1), None, CO_FUTURE_ANNOTATIONS),
}

all_feature_names = list(_FEATURES)
__all__ = ["all_feature_names", *_FEATURES]
globals().update({name: _Feature(*facts) for name, facts in _FEATURES.items()})
