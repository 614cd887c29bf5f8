# unsupported: overtake
import sys

print("a")
sys.stdout.buffer.write(b"b")
