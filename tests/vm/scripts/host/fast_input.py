import io
import os

read_line = io.BytesIO(os.read(0, os.fstat(0).st_size)).readline
print(int(read_line()), read_line().split(), read_line(), flush=True)
os.write(1, b"direct\n")
