"""What /proc says about processes that may end at any moment."""

import os
import signal
from pathlib import Path


def proc_text(pid: int | str, name: str) -> str:
    """Empty if the process has gone."""
    try:
        return Path(f"/proc/{pid}/{name}").read_text()
    except OSError:
        return ""


def stat_fields(pid: int | str) -> list[str]:
    """Starts at the third field, the state."""
    return proc_text(pid, "stat").rpartition(")")[2].split()


def is_running(pid: int) -> bool:
    return stat_fields(pid)[:1] not in ([], ["Z"])


def is_child(pid: int | str, parent: int) -> bool:
    return stat_fields(pid)[1:2] == [str(parent)]


def children(parent: int) -> list[int]:
    return [int(pid) for pid in os.listdir("/proc") if pid.isdigit() and is_child(pid, parent)]


def descendants(parent: int) -> list[int]:
    """Parents before their children."""
    return [pid for child in children(parent) for pid in (child, *descendants(child))]


def signal_child(parent: int, pid: int, how: signal.Signals = signal.SIGKILL) -> bool:
    """An id may be reused at once, so this pins the process and then checks whose child it is."""
    try:
        with open(os.pidfd_open(pid), "rb", buffering=0) as pinned:
            if not is_child(pid, parent):
                return False
            signal.pidfd_send_signal(pinned.fileno(), how)
    except OSError:
        return False
    return True
