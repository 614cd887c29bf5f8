"""The context managers behind assertRaises and assertWarns."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__unittest = True


def _all_derive(classes: "Any", base: type) -> bool:
    if isinstance(classes, tuple):
        return all(_all_derive(item, base) for item in classes)
    return isinstance(classes, type) and issubclass(classes, base)


class _Expectation:
    _base: type = BaseException
    _wanted = "an exception type or tuple of exception types"
    _verb = "raised"

    def __init__(self, expected: "Any", test_case: "Any", expected_regex: "Any" = None) -> None:
        if expected_regex is not None:
            import re

            expected_regex = re.compile(expected_regex)
        self.expected, self.test_case, self.expected_regex = expected, test_case, expected_regex
        self.obj_name = self.msg = None

    def _apply(self: "Any", name: str, args: tuple, kwargs: dict) -> "Any":
        if not _all_derive(self.expected, self._base):
            raise TypeError(f"{name}() arg 1 must be {self._wanted}")
        if args:
            self.obj_name = getattr(args[0], "__name__", None) or str(args[0])
            with self:
                args[0](*args[1:], **kwargs)
            return None
        self.msg = kwargs.pop("msg", None)
        for keyword in kwargs:
            raise TypeError(f"{keyword!r} is an invalid keyword argument for this function")
        return self

    def _fail(self, text: str) -> None:
        raise self.test_case.failureException(self.test_case._formatMessage(self.msg, text))

    def _fail_as_absent(self) -> None:
        name = getattr(self.expected, "__name__", None) or str(self.expected)
        self._fail(f"{name} not {self._verb}" + (f" by {self.obj_name}" if self.obj_name else ""))

    def _accepts(self, problem: BaseException) -> bool:
        return self.expected_regex is None or self.expected_regex.search(str(problem))

    def _fail_as_mismatched(self, problem: BaseException) -> None:
        self._fail(f'"{self.expected_regex.pattern}" does not match "{problem!s}"')


class _AssertRaisesContext(_Expectation):
    __module__ = "unittest.case"

    def __enter__(self) -> "_AssertRaisesContext":
        return self

    def __exit__(self, kind: "Any", error: "Any", traceback: "Any") -> bool:
        if kind is None:
            self._fail_as_absent()
        if not issubclass(kind, self.expected):
            return False
        self.exception = error.with_traceback(None)
        if not self._accepts(error):
            self._fail_as_mismatched(error)
        return True


class _AssertWarnsContext(_Expectation):
    __module__ = "unittest.case"
    _base = Warning
    _wanted = "a warning type or tuple of warning types"
    _verb = "triggered"

    def __enter__(self) -> "_AssertWarnsContext":
        import warnings

        self._catcher = warnings.catch_warnings(record=True)
        self.warnings: Any = self._catcher.__enter__()
        warnings.simplefilter("always", self.expected)
        return self

    def __exit__(self, kind: "Any", error: "Any", traceback: "Any") -> None:
        self._catcher.__exit__(kind, error, traceback)
        if kind is not None:
            return
        caught = [entry for entry in self.warnings if isinstance(entry.message, self.expected)]
        for entry in caught:
            if self._accepts(entry.message):
                self.warning, self.filename, self.lineno = (
                    entry.message,
                    entry.filename,
                    entry.lineno,
                )
                return
        if caught:
            self._fail_as_mismatched(caught[0].message)
        self._fail_as_absent()
