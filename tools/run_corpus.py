#!/usr/bin/python3
"""Runs programs with recorded results through POST /v1/run, and reports those that differ.

Each line of a .jsonl or .jsonl.gz file is one of:

  a program       id, code, stdin, stdout, exit_code, and error (null, or type, message and line)
  an endless one  id, code and stdin only; it must end in a limit
  a case          name, request, and the fields to expect in the reply ("error.line" is nested)
"""

from __future__ import annotations

import argparse
import gzip
import json
import os
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from daemon import Client, Daemon

LIMIT_STATUSES = ("time_limit", "memory_limit", "output_limit", "step_limit")


@dataclass
class Case:
    name: str
    request: dict[str, Any]
    expect: dict[str, Any] | None  # None for a program that never ends


@dataclass
class Outcome:
    name: str
    engine: str | None  # the one that gave a verdict
    unsupported: str | None  # what the native engine lacked
    faults: list[str]


def make_case(line: dict[str, Any], endless_cpu_ms: int) -> Case:
    if "request" in line:
        return Case(line["name"], line["request"], line["expect"])
    request = {"code": line["code"], "stdin": line["stdin"]}
    if "stdout" not in line:
        return Case(line["id"], {**request, "limits": {"cpu_ms": endless_cpu_ms}}, None)
    expect = {"stdout": line["stdout"], "exit_code": line["exit_code"], "limit": None}
    if line["error"]:
        expect.update({f"error.{field}": value for field, value in line["error"].items()})
    else:
        expect["error"] = None
    limits = {"cpu_ms": 10000, "wall_ms": 60000, "memory_mb": 512}
    return Case(line["id"], {**request, "limits": limits}, expect)


def read_cases(paths: list[Path], endless_cpu_ms: int) -> Iterator[Case]:
    for path in paths:
        for file in sorted(path.glob("*.jsonl*")) if path.is_dir() else [path]:
            data = file.read_bytes()
            lines = (gzip.decompress(data) if file.suffix == ".gz" else data).splitlines()
            for number, line in enumerate(lines, 1):
                try:
                    if line.strip():
                        yield make_case(json.loads(line), endless_cpu_ms)
                except (ValueError, KeyError, TypeError) as fault:
                    sys.exit(f"{file}:{number}: not a program or a case: {fault!r}")


def nested(value: Any, path: str) -> Any:
    for name in path.split("."):
        value = value.get(name) if isinstance(value, dict) else None
    return value


def describe(field: str, got: Any, expected: Any) -> str:
    start = 0
    if isinstance(got, str) and isinstance(expected, str):
        start = max(0, len(os.path.commonprefix([got, expected])) - 40)
        got, expected = got[start : start + 140], expected[start : start + 140]
    where = f" (from character {start})" if start else ""
    return f"{field}{where} is {got!r}, expected {expected!r}"


def find_faults(case: Case, result: dict[str, Any]) -> list[str]:
    if case.expect is None:
        ended = result["status"] in LIMIT_STATUSES
        return [] if ended else [describe("status", result["status"], "a limit")]
    faults = [
        describe(field, nested(result, field), expected)
        for field, expected in case.expect.items()
        if nested(result, field) != expected
    ]
    if faults:
        faults.append(f"({result['status']} on {result['engine']}: {result['stderr'][-300:]!r})")
    return faults


def run_case(client: Client, case: Case, engine: str) -> Outcome:
    reply = client.post("/v1/run", {"engine": engine, **case.request})
    if reply.status != 200:
        return Outcome(case.name, None, None, [f"HTTP {reply.status}: {reply.body[:300]!r}"])
    result = reply.json()
    if result["status"] == "unsupported":
        return Outcome(case.name, None, result["error"]["message"], [])
    return Outcome(case.name, result["engine"], result["fallback"], find_faults(case, result))


def report(outcomes: list[Outcome], shown: int) -> None:
    wrong = [outcome for outcome in outcomes if outcome.faults]
    for outcome in wrong[:shown]:
        print(f"WRONG {outcome.name}", *outcome.faults, sep="\n    ")
    engines = Counter(outcome.engine for outcome in outcomes)
    reasons = Counter(outcome.unsupported for outcome in outcomes if outcome.unsupported)
    print(f"{len(outcomes):6} programs")
    print(f"{engines['native']:6} ran on native ({engines['native'] / len(outcomes):.1%})")
    print(f"{engines['cpython']:6} ran on cpython")
    print(f"{reasons.total():6} were unsupported on native")
    for reason, count in reasons.most_common(shown):
        names = [outcome.name for outcome in outcomes if outcome.unsupported == reason]
        print(f"{count:12}  {reason}  [{names[0]}]")
    print(f"{len(wrong):6} were wrong")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", nargs="+", type=Path, help="files, or folders of them")
    parser.add_argument("--engine", choices=["auto", "native", "cpython"], default="auto")
    parser.add_argument("--only", metavar="TEXT", default="", help="programs whose id holds this")
    parser.add_argument("--url", help="a daemon to use, rather than start $CLOCHE or build/cloche")
    parser.add_argument("--key", help="its API key")
    parser.add_argument("--clients", type=int, default=3, help="requests at once (3)")
    parser.add_argument("--show", type=int, default=30, help="faults and reasons to list (30)")
    parser.add_argument("--endless-cpu-ms", type=int, default=300, help="their limit (300)")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    try:
        cases = list(read_cases(options.corpus, options.endless_cpu_ms))
    except (OSError, EOFError) as fault:
        sys.exit(f"cannot read the corpus: {fault}")
    cases = [case for case in cases if options.only in case.name]
    if not cases:
        sys.exit("found no programs")

    with ExitStack() as stack:
        url = options.url or stack.enter_context(Daemon("[server]\nlog = errors")).url
        client = Client(url, options.key)
        with ThreadPoolExecutor(options.clients) as threads:
            outcomes = list(threads.map(lambda case: run_case(client, case, options.engine), cases))
    report(outcomes, options.show)
    return 1 if any(outcome.faults for outcome in outcomes) else 0


if __name__ == "__main__":
    sys.exit(main())
