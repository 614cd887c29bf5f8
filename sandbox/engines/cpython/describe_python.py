"""Tells CMake how to embed the Python that runs this: its version, headers and link flags."""

import sys
import sysconfig
from pathlib import Path


def setting(name: str) -> str:
    return str(sysconfig.get_config_var(name) or "")


def link_flags() -> list[str]:
    """Prefers the distribution's static library, which runs Python about a tenth faster.

    Another builder's may hold code for the link-time optimiser of another compiler, and Debian 13's
    needs an archive that it does not ship.
    """
    static = Path(setting("LIBPL"), setting("LIBRARY"))
    shared = Path(setting("LIBDIR"), f"libpython{setting('LDVERSION')}.so")
    libraries = f"{setting('MODLIBS')} {setting('LIBS')} {setting('SYSLIBS')}".split()
    is_whole = static.is_file() and not any(flag.endswith(".a") for flag in libraries)
    if is_whole and (sys.base_prefix == "/usr" or not shared.is_file()):
        whole = ["-Wl,--whole-archive", str(static), "-Wl,--no-whole-archive"]
        return ["-no-pie", *whole, *(flag for flag in libraries if flag.startswith(("-l", "-L")))]
    if not shared.is_file():
        return ["GUEST"]  # With no library, the worker runs inside Python's own program.
    return [str(shared), f"-Wl,-rpath,{shared.parent}"]


def main() -> None:
    if sys.hexversion < 0x030B0000:
        sys.exit("Python 3.11 or later is needed")
    headers = sysconfig.get_path("include")
    if not Path(headers, "Python.h").is_file():
        sys.exit(f"there is no Python.h in {headers}; install libpython3-dev")
    print(sysconfig.get_python_version(), headers, *link_flags(), sep=";", end="")


main()
