"""Prints the share of each top-level folder's lines of C that ran, from gcov's files in a build.

Lines that never ran are listed in missed.txt there, the files with the most first.
"""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ("config", "sandbox", "server", "vm")
LEAST_PERCENT = 85


def lines_by_file(build):
    """Whether each line ran, in any of the objects that it was compiled into."""
    files = defaultdict(lambda: defaultdict(bool))
    for notes in build.rglob("*.gcno"):
        command = ["gcov", "--json-format", "--stdout", notes]
        report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        for file in report["files"]:
            path = (build / file["file"]).resolve()
            if any(path.is_relative_to(ROOT / folder) for folder in FOLDERS):
                ran = files[path.relative_to(ROOT)]
                for line in file["lines"]:
                    ran[line["line_number"]] |= line["count"] > 0
    return files


def main():
    build = Path(sys.argv[1]).resolve()
    files = lines_by_file(build)
    missed = {path: sorted(n for n in ran if not ran[n]) for path, ran in files.items()}
    with open(build / "missed.txt", "w") as out:
        for path in sorted(missed, key=lambda path: -len(missed[path])):
            print(f"{path}: {len(missed[path])} of {len(files[path])}:", *missed[path], file=out)

    print("| Folder | Lines | Run | Share |\n|---|--:|--:|--:|")
    enough = True
    for folder in FOLDERS:
        lines = [ran for path in files if path.parts[0] == folder for ran in files[path].values()]
        percent = 100 * sum(lines) / len(lines)
        print(f"| `{folder}/` | {len(lines):,} | {sum(lines):,} | {percent:.1f}% |")
        enough &= percent >= LEAST_PERCENT
    return 0 if enough else 1


if __name__ == "__main__":
    sys.exit(main())
