"""What a run of tests collects."""

import io
import sys

from .util import strclass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__unittest = True


def _is_framework(entry: "Any") -> bool:
    return "__unittest" in entry.tb_frame.f_globals


def _trim(error: BaseException, entry: "Any", test: "Any") -> "Any":
    """Drops the frames that ran the test and, for a failed assertion, those that made it."""
    while entry and _is_framework(entry):
        entry = entry.tb_next
    last = entry if type(error) is test.failureException else None
    while last and last.tb_next:
        if _is_framework(last.tb_next):
            last.tb_next = None
        last = last.tb_next
    return entry


class TestResult:
    _previousTestClass: "Any" = None
    _testRunEntered = False
    _moduleSetUpFailed = False

    def __init__(
        self, stream: "Any" = None, descriptions: "Any" = None, verbosity: "Any" = None
    ) -> None:
        self.failures: list[tuple] = []
        self.errors: list[tuple] = []
        self.skipped: list[tuple] = []
        self.expectedFailures: list[tuple] = []
        self.unexpectedSuccesses: list[Any] = []
        self.testsRun = 0
        self.shouldStop = self.failfast = self.buffer = self.tb_locals = False
        self._real_streams = sys.stdout, sys.stderr
        self._mirrorOutput = False

    def _captured(self) -> "list[tuple[Any, str]]":
        """Each real stream, with the section of a report that shows what was held back from it."""
        sections = []
        names, buffers = ("Stdout", "Stderr"), (sys.stdout, sys.stderr)
        for real, name, buffer in zip(self._real_streams, names, buffers, strict=True):
            if text := buffer.getvalue():  # type: ignore[attr-defined]
                sections.append((real, f"\n{name}:\n{text}" + "\n" * (text[-1] != "\n")))
        return sections

    def _setupStdout(self) -> None:
        if self.buffer:
            sys.stdout, sys.stderr = io.StringIO(), io.StringIO()

    def _restoreStdout(self) -> None:
        if self.buffer:
            for stream, section in self._captured() if self._mirrorOutput else ():
                stream.write(section)
            sys.stdout, sys.stderr = self._real_streams

    def startTest(self, test: "Any") -> None:
        self.testsRun += 1
        self._mirrorOutput = False
        self._setupStdout()

    def stopTest(self, test: "Any") -> None:
        self._restoreStdout()
        self._mirrorOutput = False

    def startTestRun(self) -> None:
        pass

    def stopTestRun(self) -> None:
        pass

    def printErrors(self) -> None:
        pass

    def _exc_info_to_string(self, err: "Any", test: "Any") -> str:
        import traceback

        kind, error, entry = err
        chain = [error]
        for link in chain:
            for earlier in link.__cause__, link.__context__:
                if earlier is not None and not any(earlier is seen for seen in chain):
                    earlier.__traceback__ = _trim(earlier, earlier.__traceback__, test)
                    chain.append(earlier)
        summary = traceback.TracebackException(
            kind, error, _trim(error, entry, test), capture_locals=self.tb_locals, compact=True
        )
        held_back = [section for _, section in self._captured()] if self.buffer else []
        return "".join([*summary.format(), *held_back])

    def _add_problem(self, problems: list[tuple], shown: "Any", test: "Any", err: "Any") -> None:
        if getattr(self, "failfast", False):
            self.stop()
        problems.append((shown, self._exc_info_to_string(err, test)))
        self._mirrorOutput = True

    def addError(self, test: "Any", err: "Any") -> None:
        self._add_problem(self.errors, test, test, err)

    def addFailure(self, test: "Any", err: "Any") -> None:
        self._add_problem(self.failures, test, test, err)

    def addSubTest(self, test: "Any", subtest: "Any", err: "Any") -> None:
        if err is not None:
            is_failure = issubclass(err[0], test.failureException)
            self._add_problem(self.failures if is_failure else self.errors, subtest, test, err)

    def addSuccess(self, test: "Any") -> None:
        pass

    def addSkip(self, test: "Any", reason: str) -> None:
        self.skipped.append((test, reason))

    def addExpectedFailure(self, test: "Any", err: "Any") -> None:
        self.expectedFailures.append((test, self._exc_info_to_string(err, test)))

    def addUnexpectedSuccess(self, test: "Any") -> None:
        if getattr(self, "failfast", False):
            self.stop()
        self.unexpectedSuccesses.append(test)

    def wasSuccessful(self) -> bool:
        return not (self.failures or self.errors or getattr(self, "unexpectedSuccesses", None))

    def stop(self) -> None:
        self.shouldStop = True

    def __repr__(self) -> str:
        counts = f"run={self.testsRun} errors={len(self.errors)} failures={len(self.failures)}"
        return f"<{strclass(type(self))} {counts}>"
