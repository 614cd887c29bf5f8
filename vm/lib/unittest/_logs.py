"""The context manager behind assertLogs and assertNoLogs."""

import logging
from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LoggingWatcher = namedtuple("_LoggingWatcher", "records output")


class _CapturingHandler(logging.Handler):
    watcher: Any

    def emit(self, record: Any) -> None:
        self.watcher.records.append(record)
        self.watcher.output.append(self.format(record))


class _AssertLogsContext:
    def __init__(self, test_case: Any, logger: Any, level: Any, wants_logs: bool) -> None:
        self.test_case, self.wants_logs = test_case, wants_logs
        self.logger = logger if isinstance(logger, logging.Logger) else logging.getLogger(logger)
        self.level = level or logging.INFO
        self.watcher = _LoggingWatcher([], [])

    def __enter__(self) -> Any:
        logger, handler = self.logger, _CapturingHandler(self.level)
        handler.watcher, handler.formatter = self.watcher, logging.Formatter(logging.BASIC_FORMAT)
        self.level, self._before = handler.level, (logger.handlers, logger.level, logger.propagate)
        logger.handlers, logger.level, logger.propagate = [handler], handler.level, False
        return self.watcher if self.wants_logs else None

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        logger = self.logger
        logger.handlers, logger.level, logger.propagate = self._before
        if kind is not None or bool(self.watcher.records) == self.wants_logs:
            return
        level = logging.getLevelName(self.level)
        raise self.test_case.failureException(
            f"no logs of level {level} or higher triggered on {logger.name}"
            if self.wants_logs
            else f"Unexpected logs found: {self.watcher.output!r}"
        )
