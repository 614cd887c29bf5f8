"""Checks trace, profile and coverage on programs: Python files, or a corpus (*.jsonl.gz).

Each inspection must leave the output and the steps as they were, the profile's steps must add up,
the three must agree on how often each line ran, and the traced lines must be those that CPython's
sys.settrace reports for at least 99% of the programs.
"""
import argparse
import collections
import gzip
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

TRACE, INSTRUCTIONS, PROFILE, COVERAGE, BYTECODE = 1, 2, 4, 8, 16
UNSUPPORTED = 3

ORACLE = """
import os, sys
lines = []
def follow(frame, event, argument):
    if frame.f_code.co_filename != "main.py":
        return None
    if event == "line":
        lines.append(frame.f_lineno)
    return follow
report, code = os.dup(2), compile(open("main.py", "rb").read(), "main.py", "exec")
sys.settrace(follow)
try:
    exec(code, {"__name__": "__main__"})
finally:
    intact = sys.gettrace() is follow
    sys.settrace(None)
    os.write(report, b"\\nLINES " + repr(lines if intact else None).encode() + b"\\n")
"""


def programs(paths):
    for path in paths:
        if path.name.endswith(".jsonl.gz"):
            for line in gzip.open(path):
                record = json.loads(line)
                if "stdout" in record:
                    yield record["id"], record["code"].encode(), record["stdin"].encode()
        else:
            yield str(path), path.read_bytes(), b""


def run(command, folder, stdin):
    return subprocess.run(command, cwd=folder, input=stdin, capture_output=True, timeout=300,
                          env={"PYTHONHASHSEED": "0", "LC_ALL": "C.UTF-8"})


def run_vm(vm, flags, folder, stdin):
    """What the program did, its steps, and the inspections."""
    done = run([vm, "--seed=1", "--stats", f"--inspect={flags}", "main.py"], folder, stdin)
    stderr, _, figures = done.stderr.rpartition(b"steps: ")
    steps, _, report = figures.split(b"\n", 2)
    return (done.returncode, done.stdout, stderr), int(steps), json.loads(report.strip() or "{}")


def lines_agree(trace, expected):
    """The recorded start and end of the trace are those of the whole sequence."""
    parts = [[]]
    for event in trace["events"]:
        if event["event"] == "gap":
            parts.append([])
        elif event["event"] == "line":
            parts[-1].append(event["line"])
    if len(parts) == 1:
        return parts[0] == expected
    head, tail = parts
    return expected[:len(head)] == head and expected[len(expected) - len(tail):] == tail


def check(vm, folder, stdin):
    """Returns the faults, and whether the lines are CPython's (None if that cannot be told)."""
    behaviour, steps, _ = run_vm(vm, 0, folder, stdin)
    if behaviour[0] == UNSUPPORTED:
        return [], None
    faults, reports = [], {}
    for flags in TRACE, PROFILE, COVERAGE, INSTRUCTIONS | PROFILE | COVERAGE | BYTECODE:
        seen, seen_steps, reports[flags] = run_vm(vm, flags, folder, stdin)
        if (seen, seen_steps) != (behaviour, steps):
            faults.append(f"inspection {flags} changes the output or the steps")
    if not reports[TRACE]:  # It did not compile.
        return faults, None
    profile = reports[PROFILE]["profile"]
    for table in "lines", "functions":
        if sum(row["steps"] for row in profile[table]) != steps:
            faults.append(f"the steps of the profile's {table} do not add up")
    hits = {row["line"]: row["hits"] for row in profile["lines"] if row["hits"]}
    coverage = reports[COVERAGE]["coverage"]
    covered = {row["line"]: row["hits"] for row in coverage["lines"] if row["hits"]}
    if hits != covered:
        faults.append("the profile and the coverage count different hits")

    oracle = run([sys.executable, "-S", "-c", ORACLE], folder, stdin).stderr
    listed = oracle.rpartition(b"\nLINES ")[2].split(b"\n")[0]
    expected = json.loads(listed.replace(b"None", b"null"))
    if expected is None:  # A RecursionError in the trace function turns it off.
        return faults, None
    in_order = lines_agree(reports[TRACE]["trace"], expected)
    return faults, in_order and hits == collections.Counter(expected)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vm", required=True, type=os.path.abspath)
    parser.add_argument("--every", type=int, default=1, help="check only every Nth program")
    parser.add_argument("paths", nargs="+", type=Path)
    options = parser.parse_args()
    checked = faulty = compared = same = 0
    with tempfile.TemporaryDirectory() as folder:
        for name, code, stdin in list(programs(options.paths))[::options.every]:
            Path(folder, "main.py").write_bytes(code)
            faults, agrees = check(options.vm, folder, stdin)
            for fault in faults + ["its lines are not CPython's"] * (agrees is False):
                print(f"{name}: {fault}")
            checked, faulty = checked + 1, faulty + bool(faults)
            compared, same = compared + (agrees is not None), same + (agrees is True)
    print(f"{checked} programs, {faulty} with faults; CPython's lines in {same} of {compared}")
    return 0 if not faulty and compared and same >= 0.99 * compared else 1


if __name__ == "__main__":
    sys.exit(main())
