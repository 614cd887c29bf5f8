import contextlib
import re
import warnings


class Recorded:
    """The warnings so far, with the attributes of the last."""

    def __init__(self, caught):
        self.warnings = caught

    def __getattr__(self, name):
        return getattr(self.warnings[-1], name) if self.warnings else None


@contextlib.contextmanager
def check_warnings(*filters, quiet=None):
    """Every warning must match a filter and, unless `quiet`, every filter a warning."""
    quiet = not filters if quiet is None else quiet
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield Recorded(caught)
    left = [entry.message for entry in caught]
    for pattern, category in filters or [("", Warning)]:
        found = [w for w in left if isinstance(w, category) and re.match(pattern, str(w), re.I)]
        assert found or quiet, f"no {category.__name__} matched {pattern!r}"
        left = [warning for warning in left if warning not in found]
    assert not left, f"unexpected warnings: {left}"


@contextlib.contextmanager
def check_no_warnings(testcase, message="", category=Warning, force_gc=False):
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", message=message, category=category)
        yield
    testcase.assertEqual(caught, [])


@contextlib.contextmanager
def ignore_warnings(*, category):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", category)
        yield


def check_syntax_warning(testcase, statement, errtext="", *, lineno=1, offset=None):
    from . import check_syntax_error

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", SyntaxWarning)
        compile(statement, "<testcase>", "exec")
    (entry,) = caught
    testcase.assertIs(entry.category, SyntaxWarning)
    testcase.assertRegex(str(entry.message), errtext or ".")
    testcase.assertEqual((entry.filename, entry.lineno), ("<testcase>", lineno or entry.lineno))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("error", SyntaxWarning)
        check_syntax_error(testcase, statement, errtext, lineno=lineno, offset=offset)
    testcase.assertEqual(caught, [])
