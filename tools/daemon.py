"""Starts a daemon on a free loopback port and talks to it: for tools, tests and benchmarks."""

from __future__ import annotations

import http.client
import json
import os
import re
import shutil
import signal
import ssl
import subprocess
import tempfile
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

ROOT = Path(__file__).resolve().parent.parent
CLOCHE = os.environ.get("CLOCHE", str(ROOT / "build" / "cloche"))
TIMEOUT_S = 120


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)


class Client:
    """Keeps one connection for each thread that uses it."""

    def __init__(self, url: str, key: str | None = None, tls: ssl.SSLContext | None = None):
        self.url, self.key, self.tls = url, key, tls
        self.connections: dict[threading.Thread, http.client.HTTPConnection] = {}

    def connect(self) -> http.client.HTTPConnection:
        address = urlsplit(self.url)
        if address.scheme == "https":
            return http.client.HTTPSConnection(address.netloc, timeout=TIMEOUT_S, context=self.tls)
        return http.client.HTTPConnection(address.netloc, timeout=TIMEOUT_S)

    def close(self) -> None:
        while self.connections:
            self.connections.popitem()[1].close()

    def request(
        self, method: str, path: str, body: Any = None, headers: Mapping[str, str] | None = None
    ) -> Reply:
        """A dict or a list is sent as JSON; bytes, or an iterator of them, as they are."""
        if isinstance(body, dict | list):
            body = json.dumps(body).encode()
        authorization = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        thread = threading.current_thread()
        connection = self.connections.pop(thread, None) or self.connect()
        try:
            connection.request(method, path, body, {**authorization, **(headers or {})})
            response = connection.getresponse()
            reply = Reply(response.status, response.headers, response.read())
        except BaseException:
            connection.close()
            raise
        self.connections[thread] = connection
        return reply

    def get(self, path: str, headers: Mapping[str, str] | None = None) -> Reply:
        return self.request("GET", path, None, headers)

    def post(self, path: str, body: Any = None, headers: Mapping[str, str] | None = None) -> Reply:
        return self.request("POST", path, body, headers)


class Daemon:
    """A `cloche serve` with a folder of its own for its settings, its log and its store."""

    def __init__(
        self,
        settings: str = "",
        arguments: Sequence[str] = (),
        environment: Mapping[str, str] | None = None,
        wrapper: Sequence[str] = (),
    ):
        """`wrapper` is a command that sets something up and then execs its arguments."""
        self.folder = Path(tempfile.mkdtemp(prefix="cloche-daemon-"))
        self.settings_file = self.folder / "cloche.ini"
        self.settings_file.write_text(settings)
        self.log_file = self.folder / "log"
        self.store_file = self.folder / "jobs.db"
        self.arguments, self.wrapper = arguments, wrapper
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("CLOCHE_")}
        # Workers may be another user, and a daemon that is killed leaves their folders behind.
        scratch = self.folder / "scratch"
        scratch.mkdir()
        scratch.chmod(0o1777)
        self.folder.chmod(0o711)
        own = {"STATE_DIRECTORY": str(self.folder), "TMPDIR": str(scratch)}
        self.environment = {**inherited, **own, **(environment or {})}
        self.port = 0
        try:
            self.start()
        except BaseException:
            shutil.rmtree(self.folder)
            raise

    def start(self) -> None:
        """After a stop, starts it again on the same port and the same store."""
        command = [*self.wrapper, CLOCHE, "serve", "--listen", f"127.0.0.1:{self.port}"]
        with self.log_file.open("ab") as log:
            self.process = subprocess.Popen(
                [*command, "--config", str(self.settings_file), *self.arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                env=self.environment,
                text=True,
            )
        assert self.process.stdout
        self.banner = ""
        with self.process.stdout as lines:
            for line in lines:
                self.banner += line
                if "curl" in line:
                    break
        found = re.search(r"listening on (https?)://\S+:(\d+)", self.banner)
        if not found:
            raise RuntimeError(f"exit code {self.process.wait()}: {self.log()}")
        self.port = int(found[2])
        self.url = f"{found[1]}://127.0.0.1:{self.port}"

    def log(self) -> str:
        return self.log_file.read_text(errors="replace")

    def memory_kb(self, figure: str = "VmRSS") -> int:
        """VmRSS is what it holds now, and VmHWM the most that it has held."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(f"{figure}:")[1].split()[0])

    def descriptors(self) -> int:
        return len(os.listdir(f"/proc/{self.process.pid}/fd"))

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        """Returns the exit code."""
        self.process.send_signal(how)
        try:
            return self.process.wait(TIMEOUT_S)
        finally:
            self.process.kill()

    def close(self) -> None:
        """Stops it and removes its folder. Raises if it did not exit cleanly."""
        try:
            if self.stop() not in (0, -signal.SIGKILL):
                raise RuntimeError(f"exit code {self.process.returncode}: {self.log()[-6000:]}")
        finally:
            shutil.rmtree(self.folder)

    def __enter__(self) -> Daemon:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
