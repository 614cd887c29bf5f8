# unsupported: the name 'fork'
from os import *

print(sep)
fork
