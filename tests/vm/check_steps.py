"""Holds the VM to the step counts in steps.txt, which stored limits rely on.

Each line there is a count and a program, in which " // " stands for a line break. A new line may
begin with 0: --record fills in every count. Existing counts change only with CLOCHE_STEPS_VERSION.
"""

import re
import subprocess
import sys
from pathlib import Path

TABLE = Path(__file__).with_name("steps.txt")


def steps(vm, program):
    command = [vm, "--stats", "--steps", "100000000", "-c", program.replace(" // ", "\n")]
    done = subprocess.run(command, input="3 4\n" * 200, capture_output=True, text=True)
    assert done.returncode == 0, f"{program}\n{done.stderr}"
    return int(re.search(r"^steps: (\d+)$", done.stderr, re.M)[1])


def main():
    rows = [line.split(maxsplit=1) for line in TABLE.read_text().splitlines()]
    measured = [(int(count), steps(sys.argv[1], program), program) for count, program in rows]
    if "--record" in sys.argv:
        TABLE.write_text("".join(f"{now:<7} {program}\n" for _, now, program in measured))
        return
    changed = [f"{was} became {now}: {program}" for was, now, program in measured if was != now]
    sys.exit("\n".join(changed) or None)


if __name__ == "__main__":
    main()
