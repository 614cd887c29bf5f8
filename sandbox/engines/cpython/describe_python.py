"""Tells CMake how to embed the Python that runs this: its version, headers and link flags."""

import sys
import sysconfig
from pathlib import Path


def setting(name: str) -> str:
    return str(sysconfig.get_config_var(name) or "")


def link_flags() -> list[str]:
    """Prefers the static library, which runs Python code about a tenth faster."""
    static = Path(setting("LIBPL"), setting("LIBRARY"))
    if static.is_file():
        libraries = f"{setting('MODLIBS')} {setting('LIBS')} {setting('SYSLIBS')}".split()
        whole = ["-Wl,--whole-archive", str(static), "-Wl,--no-whole-archive"]
        return ["-no-pie", *whole, *(flag for flag in libraries if flag.startswith(("-l", "-L")))]
    shared = Path(setting("LIBDIR"), f"libpython{setting('LDVERSION')}.so")
    if not shared.is_file():
        sys.exit(f"there is neither {static} nor {shared}")
    return [str(shared)]


def main() -> None:
    if sys.hexversion < 0x030B0000:
        sys.exit("Python 3.11 or later is needed")
    headers = sysconfig.get_path("include")
    if not Path(headers, "Python.h").is_file():
        sys.exit(f"there is no Python.h in {headers}; install libpython3-dev")
    print(sysconfig.get_python_version(), headers, *link_flags(), sep=";", end="")


main()
