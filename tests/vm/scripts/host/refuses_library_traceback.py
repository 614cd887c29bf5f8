# unsupported: library's own code
import os

os.makedirs("main.py/x")
