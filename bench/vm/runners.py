"""Runs one program once, in Cloche's sandbox or on another Python, and says what it cost."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tools"))

from daemon import CLOCHE

LIMITS = ["--cpu-ms=30000", "--memory-mb=2048", "--output-kb=16384"]
TIMEOUT_S = "60"


@dataclass
class Cost:
    cpu_ms: float
    memory_kb: int
    output: str


@dataclass
class Cloche:
    """The native engine, with its sandbox and its meter. The figures are the worker's."""

    name: str = "Cloche"
    flags: tuple[str, ...] = ()

    def run(self, program: Path, stdin: Path) -> Cost | None:
        command = [CLOCHE, "run", str(program), "--engine=native", "--json", *LIMITS, *self.flags]
        with stdin.open("rb") as source:
            result = json.loads(subprocess.run(command, stdin=source, capture_output=True).stdout)
        if result["status"] != "ok":
            sys.exit(f"{program}: {result['status']}: {result['error']}")
        return Cost(result["usage"]["cpu_ms"], result["usage"]["memory_kb"], result["stdout"])


@dataclass
class Interpreter:
    """A bare process. GNU time starts it, since a child of ours would inherit our peak memory."""

    name: str
    command: list[str]

    def run(self, program: Path, stdin: Path) -> Cost | None:
        with tempfile.TemporaryDirectory() as folder, stdin.open("rb") as source:
            peak, output = Path(folder, "peak"), Path(folder, "output")
            command = [
                "timeout",
                TIMEOUT_S,
                "time",
                "-f%M",
                f"-o{peak}",
                *self.command,
                str(program),
            ]
            with output.open("wb") as sink:
                process = subprocess.Popen(
                    command,
                    stdin=source,
                    stdout=sink,
                    stderr=subprocess.DEVNULL,
                    env={"PATH": os.defpath},
                )
            _, process.returncode, usage = os.wait4(process.pid, 0)
            if process.returncode:
                return None
            cpu_ms = (usage.ru_utime + usage.ru_stime) * 1000
            return Cost(cpu_ms, int(peak.read_text()), output.read_text())


Runner = Cloche | Interpreter


def starts(program: str) -> bool:
    """A version manager's stand-in is on PATH whether or not it does."""
    path = shutil.which(program)
    return bool(path and subprocess.run([path, "-c", ""], capture_output=True).returncode == 0)


def interpreter(program: str) -> Interpreter:
    """Names it as it names itself."""
    path = shutil.which(program) or sys.exit(f"there is no {program}")
    ask = "import sys; i = sys.implementation; print(i.name, *i.version[:2])"
    kind, major, minor = subprocess.check_output([path, "-c", ask], text=True).split()
    name = {"cpython": "CPython", "pypy": "PyPy", "micropython": "MicroPython"}.get(kind, kind)
    flags = ["-X", "heapsize=512M"] if kind == "micropython" else ["-I"]
    return Interpreter(f"{name} {major}.{minor}", [path, *flags])
