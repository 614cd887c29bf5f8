# unsupported: outside the run
open("../main.py")
