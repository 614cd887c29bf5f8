"""Each curl call in the manual that is followed by a reply gives that reply."""

import json
import re
import subprocess
import unittest

from harness import ROOT, ServiceTest

EXAMPLE = re.compile(r"```sh\n(curl [^`]*)```\n```json\n([^`]*)```")


def trimmed(value, shown):
    """The manual may leave fields out."""
    if isinstance(value, dict) and isinstance(shown, dict):
        return {name: trimmed(value[name], shown[name]) for name in shown if name in value}
    if isinstance(value, list) and isinstance(shown, list) and len(value) == len(shown):
        return list(map(trimmed, value, shown))
    return value


class DocsTest(ServiceTest):
    settings = ""
    pages = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

    def test_examples(self):
        examples = [pair for page in self.pages for pair in EXAMPLE.findall(page.read_text())]
        self.assertGreaterEqual(len(examples), 4)
        for command, reply in examples:
            with self.subTest(command):
                local = command.replace("localhost:8080", f"--noproxy '*' {self.daemon.url}")
                done = subprocess.run(
                    ["sh", "-c", local], capture_output=True, check=True, cwd=ROOT
                )
                shown = json.loads(reply)
                self.assertEqual(trimmed(json.loads(done.stdout), shown), shown)

    def test_links_lead_somewhere(self):
        for page in self.pages:
            for target in re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]+)?\)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")


if __name__ == "__main__":
    unittest.main()
