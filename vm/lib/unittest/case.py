"""Test cases, and how one is run."""

import sys

from ._assertions import _Assertions
from .result import TestResult
from .util import strclass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__unittest = True

_NO_MESSAGE = object()
_module_cleanups: list[tuple] = []


class SkipTest(Exception):
    pass


class _ShouldStop(Exception):
    """Ends a test early, with nothing to report."""


def skip(reason: "Any") -> "Any":
    def decorator(test_item: "Any") -> "Any":
        if not isinstance(test_item, type):
            import functools

            @functools.wraps(test_item)
            def skip_wrapper(*args: "Any", **kwargs: "Any") -> None:
                raise SkipTest(reason)

            test_item = skip_wrapper
        test_item.__unittest_skip__, test_item.__unittest_skip_why__ = True, reason
        return test_item

    if type(reason) is not type(skip):
        return decorator
    function, reason = reason, ""
    return decorator(function)


def skipIf(condition: "Any", reason: "Any") -> "Any":
    return skip(reason) if condition else lambda test_item: test_item


def skipUnless(condition: "Any", reason: "Any") -> "Any":
    return skipIf(not condition, reason)


def expectedFailure(test_item: "Any") -> "Any":
    test_item.__unittest_expecting_failure__ = True
    return test_item


def addModuleCleanup(function: "Any", /, *args: "Any", **kwargs: "Any") -> None:
    _module_cleanups.append((function, args, kwargs))


def _drain(cleanups: list[tuple]) -> "list[Any]":
    """Calls each, the newest first, and returns the exc_info of those that failed."""
    failures = []
    while cleanups:
        function, args, kwargs = cleanups.pop()
        try:
            function(*args, **kwargs)
        except Exception:
            failures.append(sys.exc_info())
    return failures


def doModuleCleanups() -> None:
    for _, error, _ in _drain(_module_cleanups):
        raise error


def _enter(manager: "Any", add_cleanup: "Any") -> "Any":
    kind = type(manager)
    if not hasattr(kind, "__enter__") or not hasattr(kind, "__exit__"):
        raise TypeError(f"'{strclass(kind)}' object does not support the context manager protocol")
    entered = kind.__enter__(manager)
    add_cleanup(kind.__exit__, manager, None, None, None)
    return entered


class _Outcome:
    """How a test is going."""

    def __init__(self, result: "Any" = None) -> None:
        self.result = result
        self.success = True
        self.expecting_failure = False
        self.expectedFailure: Any = None

    def record(self, test: "Any", info: "Any") -> None:
        """Takes the exc_info with which a part of `test` has ended."""
        if isinstance(info[1], _ShouldStop):
            return
        if self.expecting_failure and not isinstance(info[1], SkipTest):
            self.expectedFailure = info
            return
        self.success = False
        if self.result is None:
            return
        if isinstance(info[1], SkipTest):
            self.result.addSkip(test, str(info[1]))
        elif isinstance(test, _SubTest):
            self.result.addSubTest(test.test_case, test, info)
        elif isinstance(info[1], test.failureException):
            self.result.addFailure(test, info)
        else:
            self.result.addError(test, info)

    def attempt(self, test: "Any", part: "Any", /, *args: "Any", **kwargs: "Any") -> "Any":
        try:
            return part(*args, **kwargs)
        except KeyboardInterrupt:
            raise
        except BaseException:
            self.record(test, sys.exc_info())


class _SubTestScope:
    def __init__(self, test: "TestCase", message: object, params: dict) -> None:
        self.test, self.message, self.params = test, message, params

    def __enter__(self) -> None:
        test = self.test
        self.outcome = test._outcome if hasattr(test._outcome, "result") else None
        if self.outcome and hasattr(self.outcome.result, "addSubTest"):
            self.parent, self.was_fine = test._subtest, self.outcome.success
            inherited = self.parent.params if self.parent else {}
            params = self.params | {k: v for k, v in inherited.items() if k not in self.params}
            test._subtest = _SubTest(test, self.message, params)
            self.outcome.success = True
        else:
            self.outcome = None

    def __exit__(self, *info: "Any") -> bool:
        outcome = self.outcome
        if outcome is None:
            return False
        subtest, self.test._subtest = self.test._subtest, self.parent
        if isinstance(info[1], KeyboardInterrupt):
            return False
        if info[1] is not None:
            outcome.record(subtest, info)
        elif outcome.success:
            outcome.result.addSubTest(self.test, subtest, None)
        outcome.success = outcome.success and self.was_fine
        if outcome.expectedFailure if outcome.success else getattr(outcome.result, "failfast", 0):
            raise _ShouldStop
        return True


class TestCase(_Assertions):
    _classSetupFailed = False
    _class_cleanups: list[tuple] = []

    def __init_subclass__(cls, *args: "Any", **kwargs: "Any") -> None:
        cls._classSetupFailed, cls._class_cleanups = False, []
        super().__init_subclass__(*args, **kwargs)

    def __init__(self, methodName: str = "runTest") -> None:
        self._testMethodName = methodName
        self._outcome: Any = None
        self._subtest: Any = None
        self._cleanups: list[tuple] = []
        self._testMethodDoc = "No test"
        if hasattr(self, methodName):
            self._testMethodDoc = getattr(self, methodName).__doc__
        elif methodName != "runTest":
            raise ValueError(f"no such test method in {type(self)}: {methodName}")
        self._type_equality_funcs = {
            dict: "assertDictEqual",
            list: "assertListEqual",
            tuple: "assertTupleEqual",
            set: "assertSetEqual",
            frozenset: "assertSetEqual",
            str: "assertMultiLineEqual",
        }

    def setUp(self) -> None:
        pass

    def tearDown(self) -> None:
        pass

    @classmethod
    def setUpClass(cls) -> None:
        pass

    @classmethod
    def tearDownClass(cls) -> None:
        pass

    def addCleanup(self, function: "Any", /, *args: "Any", **kwargs: "Any") -> None:
        self._cleanups.append((function, args, kwargs))

    @classmethod
    def addClassCleanup(cls, function: "Any", /, *args: "Any", **kwargs: "Any") -> None:
        cls._class_cleanups.append((function, args, kwargs))

    def enterContext(self, cm: "Any") -> "Any":
        return _enter(cm, self.addCleanup)

    @classmethod
    def enterClassContext(cls, cm: "Any") -> "Any":
        return _enter(cm, cls.addClassCleanup)

    def doCleanups(self) -> bool:
        outcome = self._outcome or _Outcome()
        while self._cleanups:
            function, args, kwargs = self._cleanups.pop()
            outcome.attempt(self, function, *args, **kwargs)
        return outcome.success

    @classmethod
    def doClassCleanups(cls) -> None:
        cls.tearDown_exceptions = _drain(cls._class_cleanups)  # type: ignore[attr-defined]

    def countTestCases(self) -> int:
        return 1

    def defaultTestResult(self) -> TestResult:
        return TestResult()

    def shortDescription(self) -> str | None:
        doc = self._testMethodDoc
        return doc.strip().split("\n")[0].strip() if doc else None

    def id(self) -> str:
        return f"{strclass(type(self))}.{self._testMethodName}"

    def __eq__(self, other: "Any") -> "Any":
        if type(self) is not type(other):
            return NotImplemented
        return self._testMethodName == other._testMethodName

    def __hash__(self) -> int:
        return hash((type(self), self._testMethodName))

    def __str__(self) -> str:
        return f"{self._testMethodName} ({TestCase.id(self)})"

    def __repr__(self) -> str:
        return f"<{strclass(type(self))} testMethod={self._testMethodName}>"

    def skipTest(self, reason: "Any") -> None:
        raise SkipTest(reason)

    def subTest(self, msg: object = _NO_MESSAGE, **params: "Any") -> _SubTestScope:
        return _SubTestScope(self, msg, params)

    def _skip_reason(self, method: "Any") -> str | None:
        for marked in type(self), method:
            if getattr(marked, "__unittest_skip__", False):
                return getattr(marked, "__unittest_skip_why__", "")
        return None

    def _call_test(self, method: "Any") -> None:
        if method() is not None:
            import _cloche

            _cloche.unsupported("a test that returns a value, of which CPython's unittest warns")

    def _run_parts(self, method: "Any", result: "Any") -> None:
        outcome = self._outcome
        expecting = any(getattr(x, "__unittest_expecting_failure__", 0) for x in (self, method))
        outcome.attempt(self, self.setUp)
        if outcome.success:
            outcome.expecting_failure = expecting
            outcome.attempt(self, self._call_test, method)
            outcome.expecting_failure = False
            outcome.attempt(self, self.tearDown)
        self.doCleanups()
        if not outcome.success:
            return
        if outcome.expectedFailure:
            result.addExpectedFailure(self, outcome.expectedFailure)
        elif expecting:
            result.addUnexpectedSuccess(self)
        else:
            result.addSuccess(self)

    def run(self, result: "Any" = None) -> "Any":
        is_alone = result is None
        if is_alone:
            result = self.defaultTestResult()
            result.startTestRun()
        result.startTest(self)
        try:
            method = getattr(self, self._testMethodName)
            if (reason := self._skip_reason(method)) is not None:
                result.addSkip(self, reason)
            else:
                self._outcome = _Outcome(result)
                self._run_parts(method, result)
            return result
        finally:
            self._outcome = None
            result.stopTest(self)
            if is_alone:
                result.stopTestRun()

    def __call__(self, *args: "Any", **kwds: "Any") -> "Any":
        return self.run(*args, **kwds)

    def debug(self) -> None:
        method = getattr(self, self._testMethodName)
        if (reason := self._skip_reason(method)) is not None:
            raise SkipTest(reason)
        self.setUp()
        self._call_test(method)
        self.tearDown()
        while self._cleanups:
            function, args, kwargs = self._cleanups.pop()
            function(*args, **kwargs)


class FunctionTestCase(TestCase):
    def __init__(
        self,
        testFunc: "Any",
        setUp: "Any" = None,
        tearDown: "Any" = None,
        description: str | None = None,
    ) -> None:
        super().__init__()
        self._testFunc, self._description = testFunc, description
        self._setUpFunc, self._tearDownFunc = setUp, tearDown

    def setUp(self) -> None:
        if self._setUpFunc is not None:
            self._setUpFunc()

    def tearDown(self) -> None:
        if self._tearDownFunc is not None:
            self._tearDownFunc()

    def runTest(self) -> None:
        self._testFunc()

    def id(self) -> str:
        return self._testFunc.__name__

    def _parts(self) -> tuple:
        return self._testFunc, self._setUpFunc, self._tearDownFunc, self._description

    def __eq__(self, other: "Any") -> "Any":
        return self._parts() == other._parts() if isinstance(other, type(self)) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._parts())

    def __str__(self) -> str:
        return f"{strclass(type(self))} ({self._testFunc.__name__})"

    def __repr__(self) -> str:
        return f"<{strclass(type(self))} tec={self._testFunc}>"

    def shortDescription(self) -> str | None:
        if self._description is not None:
            return self._description
        return (self._testFunc.__doc__ or "").split("\n")[0].strip() or None


class _SubTest(TestCase):
    def __init__(self, test_case: TestCase, message: object, params: dict) -> None:
        super().__init__()
        self.test_case, self._message, self.params = test_case, message, params
        self.failureException = test_case.failureException

    def _subDescription(self) -> str:
        parts = [] if self._message is _NO_MESSAGE else [f"[{self._message}]"]
        if self.params:
            parts.append(f"({', '.join(f'{k}={v!r}' for k, v in self.params.items())})")
        return " ".join(parts) or "(<subtest>)"

    def id(self) -> str:
        return f"{self.test_case.id()} {self._subDescription()}"

    def shortDescription(self) -> str | None:
        return self.test_case.shortDescription()

    def __str__(self) -> str:
        return f"{self.test_case} {self._subDescription()}"
