# unsupported: the docstring of a built-in
"""The VM does not have the docstrings of built-ins, and must not make one up."""

print(staticmethod(len)([1]), abs.__doc__)
