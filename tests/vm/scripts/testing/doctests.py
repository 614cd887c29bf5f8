"""
>>> square(3)
9
"""

import doctest
import unittest


def square(x):
    """Squares.

    >>> square(2)
    5
    >>> for n in range(2):
    ...     print(square(n))
    ...     print()
    0
    <BLANKLINE>
    2
    >>> list(range(20))  # doctest: +ELLIPSIS, +NORMALIZE_WHITESPACE
    [0,   1, ..., 19]
    >>> square(None)
    Traceback (most recent call last):
      ...
    TypeError: unsupported operand type(s) for *: 'NoneType' and 'NoneType'
    >>> int("x")  # doctest: +IGNORE_EXCEPTION_DETAIL
    Traceback (most recent call last):
    ValueError: other
    >>> 1 / 0  # doctest: +SKIP
    >>> # only a comment
    >>> square(1) == 1
    1
    >>> square(4)
    >>> y = 2
    2
    """
    return x * x


class Shape:
    """
    >>> Shape().sides
    1
    """

    @property
    def sides(self):
        """
        >>> Shape().sides
        3
        """
        return 0

    @staticmethod
    def make():
        """
        >>> print("a\\nb\\nc")  # doctest: +REPORT_NDIFF
        a
        c
        """

    def plain(self):
        pass


__test__ = {"extra": ">>> 1 + 1\n2"}

print(doctest.testmod())
print(doctest.testmod(verbose=True, optionflags=doctest.FAIL_FAST))
doctest.run_docstring_examples(square, {"square": lambda x: 5}, optionflags=doctest.FAIL_FAST)
print(doctest.DocTestFinder().find(Shape))
for text in ">>>x", "  >>> 1\n 1", ">>> 1  # doctest: +WRONG":
    try:
        doctest.DocTestParser().get_examples(text)
    except ValueError as error:
        print(error)
print(doctest.DocTestSuite().countTestCases(), list(doctest.DocTestSuite())[0])
