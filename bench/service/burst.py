#!/usr/bin/python3
"""A deadline rush: a class sends its submissions at once, as jobs against a stored assignment.

Reports how soon all were accepted and all were graded, and the most memory that the daemon held.
"""

import argparse
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tools"))

from daemon import Client, Daemon

SOLUTION = "# Student {student}\nnumbers = list(map(int, input().split()))\nprint({answer})\n"
ANSWERS = [("sum(numbers)", "accepted")] * 3 + [("max(numbers)", "wrong_answer")]


def rush(daemon: Daemon, students: int, tests: int, clients: int) -> None:
    client = Client(daemon.url)
    cases = [{"stdin": f"{n} {n + 1}\n", "expected": f"{2 * n + 1}\n"} for n in range(1, tests + 1)]
    client.request("PUT", "/v1/assignments/sum", {"tests": cases})

    def submit(student: int) -> str:
        code = SOLUTION.format(student=student, answer=ANSWERS[student % len(ANSWERS)][0])
        reply = client.post("/v1/jobs", {"grade": {"assignment": "sum", "code": code}})
        if reply.status != 202:
            sys.exit(f"a submission was refused: {reply.body!r}")
        return str(reply.json()["id"])

    def result_of(job_id: str) -> tuple[str, str]:
        while True:
            job = client.get(f"/v1/jobs/{job_id}?wait=60").json()
            if job["state"] == "done":
                return job["result"]["verdict"], job["result"]["tests"][0]["run"]["engine"]
            if job["state"] == "failed":
                sys.exit(f"a job failed: {job['error']}")

    started = time.monotonic()
    with ThreadPoolExecutor(clients) as threads:
        ids = list(threads.map(submit, range(students)))
        accepted = time.monotonic() - started
        verdicts, engines = zip(*threads.map(result_of, ids), strict=True)
    finished = time.monotonic() - started
    if list(verdicts) != [ANSWERS[student % len(ANSWERS)][1] for student in range(students)]:
        sys.exit(f"some verdicts are wrong: {Counter(verdicts)}")

    print(
        f"{students} gradings of {tests} tests from {clients} clients, on {'+'.join(set(engines))}"
    )
    print(f"all accepted after {accepted:.1f} s, and all graded rightly after {finished:.1f} s")
    print(f"the daemon held at most {daemon.memory_kb('VmHWM') / 1024:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=2000)
    parser.add_argument("--tests", type=int, default=10)
    parser.add_argument("--clients", type=int, default=100)
    parser.add_argument("--store", default="", help="a postgresql:// URL; SQLite otherwise")
    options = parser.parse_args()
    with Daemon(arguments=["--jobs.store", options.store]) as daemon:
        rush(daemon, options.students, options.tests, options.clients)


if __name__ == "__main__":
    main()
