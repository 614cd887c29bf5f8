# unsupported: __del__
"""A class may define __del__, but the VM could not run it when CPython would."""


class Noisy:
    def __del__(self):
        print("gone")


Noisy()
