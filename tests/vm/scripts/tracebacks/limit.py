import sys

sys.tracebacklimit = 1
(lambda: [][0])()
