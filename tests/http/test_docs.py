"""The manual is true: its examples run, and what it names exists."""

import hmac
import json
import re
import subprocess
import time
import unittest

from harness import ROOT, ServiceTest, cloche

EXAMPLE = re.compile(r"```sh\n(curl [^`]*)```\n```json\n([^`]*)```")


def trimmed(value, shown):
    """The manual may leave fields out."""
    if isinstance(value, dict) and isinstance(shown, dict):
        return {name: trimmed(value[name], shown[name]) for name in shown if name in value}
    if isinstance(value, list) and isinstance(shown, list) and len(value) == len(shown):
        return list(map(trimmed, value, shown))
    return value


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


class DocsTest(ServiceTest):
    settings = ""
    pages = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md")), ROOT / "vm/README.md"]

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

    def found(self, pattern):
        """Each page with each match in it."""
        found = [(page, x) for page in self.pages for x in re.findall(pattern, page.read_text())]
        self.assertTrue(found, pattern)
        return found

    def test_links_lead_somewhere(self):
        for page, (path, anchor) in self.found(r"\]\(([\w./-]*)(?:#([\w-]+))?\)"):
            with self.subTest(page=page.name, path=path, anchor=anchor):
                target = page.parent / path if path else page
                self.assertTrue(target.exists())
                if anchor:
                    self.assertIn(anchor, anchors(target))

    def test_the_readme_lists_every_page(self):
        readme = (ROOT / "README.md").read_text()
        pages = [page.name for page in ROOT.glob("docs/*.md")]
        self.assertEqual([name for name in pages if f"(docs/{name})" not in readme], [])

    def test_files_that_it_names_exist(self):
        folders = "bench|config|deploy|examples|packaging|sandbox|scripts|server|tests|tools|vm"
        named = self.found(rf"(?m)(?:^|[` ])((?:{folders})/[\w./*-]*[\w/*])")
        missing = [
            f"{page.name}: {path}"
            for page, path in named
            if "NAME" not in path and not any([*ROOT.glob(path), *page.parent.glob(path)])
        ]
        self.assertEqual(missing, [])

    def test_each_threat_has_its_test(self):
        table = (ROOT / "docs/security.md").read_text().split("| Threat |")[1].splitlines()[2:]
        files = [*ROOT.glob("tests/http/*.py"), *ROOT.glob("tests/sandbox/**/*.c*")]
        source = "".join(path.read_text() for path in files)
        tests = re.findall(r"(?:def |START_TEST\(|=== )([\w-]+)", source)
        for row in table:
            named = re.findall(r"`([\w-]+)`", row.split("|")[3])
            self.assertTrue(named and set(named) <= set(tests), row)

    def test_settings_that_it_names_exist(self):
        flags = cloche("complete", "--", "serve", "-").stdout.decode()
        known = re.findall(r"^--(\S+)", flags, re.MULTILINE)
        sections = "|".join({name.split(".")[0] for name in known if "." in name} - {"limits"})
        named = self.found(rf"`((?:{sections})\.\w{{3,}})[` ]")
        self.assertEqual([f"{page.name}: {name}" for page, name in named if name not in known], [])

    def test_commands_take_the_options_shown(self):
        for page, line in self.found(r"(?m)(?:^|`)(?:build/)?cloche (\w[^`\n#|<>]*)"):
            with self.subTest(page=page.name, line=line):
                command, *words = line.split()
                offers = cloche("complete", "--", command, "-").stdout.decode()
                options = {word for word in words if re.fullmatch(r"--\w[\w.-]*", word)}
                self.assertLessEqual({"--help", *options}, set(re.findall(r"(?m)^\S+", offers)))

    def test_the_check_of_a_webhook_signature(self):
        names = {"hmac": hmac, "time": time}
        exec(*blocks(ROOT / "docs/jobs.md", "python"), names)

        def is_genuine(age, body):
            sent = int(time.time()) - age
            signature = hmac.digest(b"secret", b"%d.{}" % sent, "sha256").hex()
            return names["is_genuine"](b"secret", f"t={sent},v1={signature}", body)

        self.assertTrue(is_genuine(0, b"{}"))
        self.assertFalse(is_genuine(0, b"[]"))
        self.assertFalse(is_genuine(3600, b"{}"))

    def test_settings_files_are_valid(self):
        file = self.folder() / "cloche.ini"
        for page, text in self.found(r"```ini\n([^`]*)```"):
            file.write_text(text)
            done = cloche("settings", "--check", "--config", file)
            self.assertEqual(done.returncode, 0, f"{page.name}: {done.stderr}")

    def test_the_code_shown_to_contributors_is_in_the_source(self):
        files = [path for top in ("config", "server", "vm") for path in (ROOT / top).rglob("*")]
        source = "".join(path.read_text() for path in files if path.suffix in (".c", ".def"))
        parts = "\n".join(blocks(ROOT / "CONTRIBUTING.md", "c")).split("\n\n")
        self.assertGreater(len(parts), 3)
        self.assertEqual([part for part in parts if part.strip() not in source], [])


if __name__ == "__main__":
    unittest.main()
