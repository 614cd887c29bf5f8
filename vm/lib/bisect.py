"""Binary search and insertion in sorted sequences."""

from _bisect import bisect_left, bisect_right, insort_left, insort_right  # noqa: F401

bisect = bisect_right
insort = insort_right
