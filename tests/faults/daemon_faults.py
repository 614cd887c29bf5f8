"""Fails each of the daemon's allocations in turn, for one request of each kind.

The answer must be the same as without the fault, or a 503, or a closed connection; and the daemon
must go on serving and at last exit cleanly. CLOCHE names the build's cloche-faulty.
"""

import argparse
import ctypes
import difflib
import json
import mmap
import re
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tools"))

from daemon import TIMEOUT_S, Client, Daemon

JOBE_OVERLOAD = 21
LIMITS = {"cpu_ms": 10000}
PROGRAM = "def f(x):\n    return {'a': [x, 1.5]}\nif __name__ == '__main__':\n    print(input())\n"
CHECKER = "def check(stdin, expected, actual):\n    return 0.5, 'half'\n"
SUITE = "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): self.fail('no')\n"
RUN = {
    "code": "open('out', 'w').write(open('in').read())\nprint(input())\n1 / 0  # " + "long " * 20,
    "stdin": {"base64": "w6k="},
    "args": ["x"],
    "files": {"in": "text"},
    "collect": ["out"],
    "limits": LIMITS,
}
ASSIGNMENT = {
    "limits": LIMITS,
    "files": {"data": "given"},
    "compare": {"mode": "unordered", "ignore_case": True},
    "ban": {"modules": ["os"]},
    "tests": [
        {"stdin": "a", "expected": "A", "group": "g"},
        {"stdin": "a", "expected": "b", "hidden": True},
    ],
}
KINDS_OF_TEST = [
    {"call": "f('é')", "returns": "{'a': ['é', 1.5]}"},
    {"call": "f(1)", "returns": "{1, 2}"},
    {"stdin": "a", "checker": CHECKER},
    {"unittest": SUITE},
]
JUDGE0 = {"language_id": 71, "source_code": PROGRAM, "stdin": "a", "expected_output": "b"}
PISTON = {"language": "py", "version": "*", "files": [{"content": PROGRAM}], "args": [1]}
JOBE = {"language_id": "python3", "sourcecode": PROGRAM, "parameters": {"runargs": ["a 'b c'"]}}
SCENARIOS = {
    "run": ("POST", "/v1/run", RUN),
    "fallback": ("POST", "/v1/run", {"code": "import zlib\nprint(1)", "limits": LIMITS}),
    "inspect": ("POST", "/v1/run", {"code": PROGRAM, "inspect": ["coverage"], "limits": LIMITS}),
    "refusal": ("POST", "/v1/run", {"code": "", "limit": 1}),
    "grade": ("POST", "/v1/grade", {"code": PROGRAM, "limits": LIMITS, "tests": KINDS_OF_TEST}),
    "store": ("PUT", "/v1/assignments/other", ASSIGNMENT),
    "by name": ("POST", "/v1/grade", {"assignment": "a", "code": PROGRAM, "files": {"b": ""}}),
    "banned": ("POST", "/v1/grade", {"assignment": "a", "code": "import os"}),
    "list": ("GET", "/v1/assignments", None),
    "job": ("POST", "/v1/jobs", {"run": RUN}),
    "judge0": ("POST", "/submissions?wait=true", JUDGE0),
    "piston": ("POST", "/api/v2/execute", PISTON),
    "jobe": ("POST", "/jobe/index.php/restapi/runs", {"run_spec": JOBE}),
    "info": ("GET", "/v1/info", None),
}
# What differs from one true answer to the next.
VARYING = re.compile(r"id|token|.*_(at|ms|kb|s)|.*time|memory|attempts|version")


def settled(value):
    if isinstance(value, dict):
        return {k: None if VARYING.fullmatch(k) else settled(v) for k, v in value.items()}
    return [settled(item) for item in value] if isinstance(value, list) else value


def answer(client, method, path, body):
    """The status and the JSON; None if the daemon declined. A job is followed to its end."""
    try:
        reply = client.request(method, path, body)
        if reply.status == 202:
            reply = client.get(f"/v1/jobs/{reply.json()['id']}?wait=60")
    except ConnectionError:
        return None
    if reply.status == 503:
        return None
    value = reply.json()
    # Jobe and Judge0 have their own ways to say so.
    if value.get("outcome") == JOBE_OVERLOAD or "short of memory" in str(value.get("error")):
        return None
    return reply.status, settled(value)


def wait_for_store(client):
    """After a failure the store is left alone for a moment."""
    deadline = time.monotonic() + TIMEOUT_S
    while client.get("/v1/assignments").status != 200:
        assert time.monotonic() < deadline, "the store did not come back"
        time.sleep(0.02)


def differences(expected, actual):
    lines = [json.dumps(value, indent=1).splitlines() for value in (expected, actual)]
    changed = [line[:200] for line in difflib.unified_diff(*lines, n=0) if line[1] in " ["]
    return changed if len(changed) <= 12 else changed[:4] + changed[-8:]


def fail_in_turn(client, countdown, name, every):
    """Returns the number of faults, and of wrong answers."""
    answer(client, *SCENARIOS[name])
    expected = answer(client, *SCENARIOS[name])
    assert expected and (expected[0] < 300 or name == "refusal"), expected
    faults = wrong = 0
    while True:
        countdown.value = position = 1 + faults * every
        actual = answer(client, *SCENARIOS[name])
        reached, countdown.value = countdown.value <= 0, 0
        if not reached:
            assert actual == expected, actual
            return faults, wrong
        wait_for_store(client)
        faults += 1
        if actual not in (None, expected):
            wrong += 1
            print(f"{name}, allocation {position}:", *differences(expected, actual), sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--every", type=int, default=1, help="fail only every Nth allocation")
    parser.add_argument("names", nargs="*", default=SCENARIOS, help=", ".join(SCENARIOS))
    options = parser.parse_args()
    all_faults = all_wrong = 0
    with tempfile.NamedTemporaryFile() as file:
        file.truncate(8)
        countdown = ctypes.c_int64.from_buffer(mmap.mmap(file.fileno(), 8))
        with Daemon("[jobs]\nlease_s = 1\n", environment={"FAULT_COUNTDOWN": file.name}) as daemon:
            client = Client(daemon.url)
            assert client.request("PUT", "/v1/assignments/a", ASSIGNMENT).status < 300
            for name in options.names:
                faults, wrong = fail_in_turn(client, countdown, name, options.every)
                print(f"{name}: {faults} faults, {wrong} wrong answers", flush=True)
                all_faults, all_wrong = all_faults + faults, all_wrong + wrong
            client.close()
    print(f"{all_faults - all_wrong} of {all_faults} allocation faults survived")
    return 1 if all_wrong or not all_faults else 0


if __name__ == "__main__":
    sys.exit(main())
