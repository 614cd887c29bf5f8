#!/usr/bin/python3
"""Prints the CPU time that importing each native module takes inside a run, slowest first."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tools"))

from daemon import Client, Daemon

RUNS = 9
PROGRAM = """
from time import process_time_ns as now
start = now()
import {}
print(now() - start)
"""


def microseconds(client: Client, module: str) -> int:
    """The least of several runs, since other work only ever adds to it."""
    request = {"code": PROGRAM.format(module), "engine": "native"}
    return min(int(client.post("/v1/run", request).json()["stdout"]) for _ in range(RUNS)) // 1000


def main() -> None:
    with Daemon("[server]\nlog = errors") as daemon:
        client = Client(daemon.url)
        engines = client.get("/v1/info").json()["engines"]
        (modules,) = [engine["modules"] for engine in engines if engine["name"] == "native"]
        costs = {module: microseconds(client, module) for module in modules}
    for module in sorted(costs, key=costs.__getitem__, reverse=True):
        print(f"{costs[module]:6} µs  {module}")


if __name__ == "__main__":
    main()
