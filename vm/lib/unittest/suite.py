"""Collections of tests, and the fixtures of classes and modules."""

import sys

from .case import SkipTest, TestCase, doModuleCleanups
from .util import strclass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__unittest = True


class BaseTestSuite:
    _cleanup = True

    def __init__(self, tests: "Any" = ()) -> None:
        self._tests: list[Any] = []
        self._removed_tests = 0
        self.addTests(tests)

    def __repr__(self) -> str:
        return f"<{strclass(type(self))} tests={list(self)}>"

    def __eq__(self, other: "Any") -> "Any":
        return list(self) == list(other) if isinstance(other, type(self)) else NotImplemented

    def __iter__(self) -> "Iterator[Any]":
        return iter(self._tests)

    def countTestCases(self) -> int:
        return self._removed_tests + sum(test.countTestCases() for test in self if test)

    def addTest(self, test: "Any") -> None:
        if not callable(test):
            raise TypeError(f"{test!r} is not callable")
        if isinstance(test, type) and issubclass(test, (TestCase, TestSuite)):
            raise TypeError(
                "TestCases and TestSuites must be instantiated before passing them to addTest()"
            )
        self._tests.append(test)

    def addTests(self, tests: "Any") -> None:
        if isinstance(tests, str):
            raise TypeError("tests must be an iterable of tests, not a string")
        for test in tests:
            self.addTest(test)

    def _run_each(self, result: "Any", admit: "Any") -> None:
        for index, test in enumerate(self):
            if result.shouldStop:
                break
            if admit(test):
                test(result)
                if self._cleanup:
                    self._removed_tests += getattr(test, "countTestCases", int)()
                    self._tests[index] = None

    def run(self, result: "Any") -> "Any":
        self._run_each(result, lambda test: True)
        return result

    def __call__(self, *args: "Any", **kwds: "Any") -> "Any":
        return self.run(*args, **kwds)


class _ErrorHolder:
    """Stands for a test in a result, when a fixture has failed."""

    failureException = None

    def __init__(self, description: str) -> None:
        self.description = description

    def id(self) -> str:
        return self.description

    __str__ = id

    def shortDescription(self) -> None:
        return None

    def __repr__(self) -> str:
        return f"<ErrorHolder description={self.description!r}>"

    def countTestCases(self) -> int:
        return 0


class _Fixtures:
    """Moves from one test's class and module to the next's. Its state lives in the result, which
    nested suites share."""

    def __init__(self, result: "Any") -> None:
        self.result = result

    def _report(self, description: str, info: "Any") -> None:
        if isinstance(info[1], SkipTest):
            self.result.addSkip(_ErrorHolder(description), str(info[1]))
        else:
            self.result.addError(_ErrorHolder(description), info)

    def _attempt(self, action: "Any", description: str) -> bool:
        if action is None:
            return True
        getattr(self.result, "_setupStdout", int)()
        try:
            action()
            return True
        except Exception:
            self._report(description, sys.exc_info())
            return False
        finally:
            getattr(self.result, "_restoreStdout", int)()

    def _clean_class(self, cls: "Any", description: str) -> None:
        if hasattr(cls, "doClassCleanups"):
            self._attempt(cls.doClassCleanups, description)
            for info in cls.tearDown_exceptions:
                self._report(description, info)

    def _is_active(self, cls: "Any") -> bool:
        return not (self._module_failed() or getattr(cls, "__unittest_skip__", False))

    def _module_failed(self) -> bool:
        return getattr(self.result, "_moduleSetUpFailed", False)

    def _change_module(self, old: str | None, new: str | None) -> None:
        if old in sys.modules and not self._module_failed():
            description = f"tearDownModule ({old})"
            self._attempt(getattr(sys.modules[old or ""], "tearDownModule", None), description)
            self._attempt(doModuleCleanups, description)
        description = f"setUpModule ({new})"
        set_up = getattr(sys.modules.get(new or ""), "setUpModule", None)
        self.result._moduleSetUpFailed = not self._attempt(set_up, description)
        if self._module_failed():
            self._attempt(doModuleCleanups, description)

    def move_to(self, cls: "Any") -> None:
        """`cls` is None after the last test."""
        old = getattr(self.result, "_previousTestClass", None)
        if cls is old:
            return
        if old and self._is_active(old) and not getattr(old, "_classSetupFailed", False):
            description = f"tearDownClass ({strclass(old)})"
            self._attempt(getattr(old, "tearDownClass", None), description)
            self._clean_class(old, description)
        modules = [owner and owner.__module__ for owner in (old, cls)]
        if modules[0] != modules[1]:
            self._change_module(*modules)
        if cls is None:
            return
        self.result._previousTestClass = cls
        if self._is_active(cls) and hasattr(cls, "setUpClass"):
            description = f"setUpClass ({strclass(cls)})"
            cls._classSetupFailed = not self._attempt(cls.setUpClass, description)
            if cls._classSetupFailed:
                self._clean_class(cls, description)

    def admit(self, test: "Any") -> bool:
        if hasattr(test, "__iter__"):
            return True
        self.move_to(type(test))
        return not (self._module_failed() or getattr(test, "_classSetupFailed", False))


class TestSuite(BaseTestSuite):
    def run(self, result: "Any") -> "Any":
        is_outermost = not getattr(result, "_testRunEntered", False)
        result._testRunEntered = True
        fixtures = _Fixtures(result)
        self._run_each(result, fixtures.admit)
        if is_outermost:
            fixtures.move_to(None)
            result._testRunEntered = False
        return result
