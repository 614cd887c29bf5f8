"""What `cmake --install` and CPack make, used as by an ordinary user outside the checkout."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from harness import CLOCHE, SANITIZED, ServiceTest, cloche

BUILD = Path(CLOCHE).parent
ORDINARY_USER = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]


def output_of(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout


def listed_commands():
    return re.findall(r"^  (\w+)  ", cloche("--help").stdout.decode(), re.MULTILINE)


def listed_options(command):
    return re.findall(r"^  (--[a-z-]+) ", cloche(command, "--help").stdout.decode(), re.MULTILINE)


class InstallTest(ServiceTest):
    @classmethod
    def setUpClass(cls):
        cls.prefix = Path(tempfile.mkdtemp(prefix="cloche prefix "))
        cls.addClassCleanup(shutil.rmtree, cls.prefix)
        cls.prefix.chmod(0o755)
        cls.command = cls.prefix / "bin/cloche"
        # Naming the component spares the manifest of a real installation.
        install = "cmake", "--install", BUILD, "--component", "Unspecified", "--prefix", cls.prefix
        output_of(*install, umask=0o022)

    def test_an_ordinary_user_serves_and_grades_on_both_engines(self):
        state = self.folder()
        wrapper = []
        if os.geteuid() == 0:
            os.chown(state, 65534, 65534)
            wrapper = ORDINARY_USER
        with mock.patch("daemon.CLOCHE", str(self.command)):
            self.start(wrapper=["env", "-C", "/", *wrapper], STATE_DIRECTORY=str(state))
        tests = [{"stdin": "3", "expected": "6"}, {"stdin": "4", "expected": "9"}]
        for engine in "native", "cpython":
            result = self.run_code("print(7)", engine=engine)
            self.assert_fields(result, stdout="7\n", engine=engine)
            body = {"code": "print(int(input()) * 2)", "tests": tests, "engine": engine}
            graded = self.expect(self.client.post("/v1/grade", body))
            self.assertEqual([t["verdict"] for t in graded["tests"]], ["accepted", "wrong_answer"])

    def test_only_the_command_is_on_the_path_and_the_tree_can_move(self):
        self.assertEqual(os.listdir(self.prefix / "bin"), ["cloche"])
        self.assertFalse(self.command.readlink().is_absolute())

    def test_the_unit_names_the_installed_command(self):
        unit = (self.prefix / "lib/systemd/system/cloche.service").read_text()
        self.assertIn(f'ExecStart="{self.command}" serve\n', unit)
        self.assertNotIn("/usr/local", unit)

    def test_the_manual_page_has_every_command_option_and_setting(self):
        source = output_of("gzip", "-dc", self.prefix / "share/man/man1/cloche.1.gz")
        groff = "groff", "-man", "-Tascii", "-P-cbou", "-ww", "-rLL=999n"
        done = subprocess.run(groff, input=source, capture_output=True, text=True, check=True)
        self.assertEqual(done.stderr, "")
        self.assertIn("serve", listed_commands())
        for command in listed_commands():
            section = done.stdout.split(f"cloche {command} [OPTIONS]")[1].split("[OPTIONS]")[0]
            for option in listed_options(command):
                self.assertIn(option, section)
        for setting in re.findall(r"^;(.*?)(?: =)?$", cloche("settings").stdout.decode(), re.M):
            self.assertIn(setting, done.stdout)

    def completions(self, *words):
        """What bash would offer for the last of the words."""
        script = """source "$1"; shift; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
                    _cloche "$1" "${!#}"; echo "${COMPREPLY[@]}" """
        file = self.prefix / "share/bash-completion/completions/cloche"
        return output_of("bash", "-c", script, "bash", file, self.command, *words).split()

    def test_completion(self):
        self.assertEqual(self.completions(""), listed_commands())
        for command in listed_commands():
            self.assertLessEqual(set(listed_options(command)), set(self.completions(command, "-")))
        for words, expected in {
            ("se",): ["serve", "settings"],
            ("--v",): ["--version"],
            ("serve", "--pool.wo"): ["--pool.workers", "--pool.worker_dir"],
            ("serve", "--tenant.physics.eng"): ["--tenant.physics.engines"],
            ("serve", "--config", ""): [],
            ("serve", "--config", "=", "a.ini", "--lis"): ["--listen"],
            ("run", "--engine", "n"): ["native"],
            ("run", "--engine", "=", "c"): ["cpython"],
            ("run", "--json", ""): [],
            ("run", "main.py", "--", "--"): [],
            ("key", ""): ["new"],
            ("key", "new", ""): [],
            ("key", "--con"): [],
            ("nothing", "-"): [],
        }.items():
            self.assertEqual(self.completions(*words), expected, words)

    @unittest.skipIf(SANITIZED, "a sanitized build is not for packaging")
    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "this is not Debian or Ubuntu")
    def test_the_package_depends_on_its_libraries_and_its_python(self):
        folder = self.folder()
        output_of("cpack", "-B", folder, "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=gzip", cwd=BUILD)
        [package] = folder.glob("cloche_*.deb")
        depends = output_of("dpkg-deb", "--field", package, "Depends")
        for name in "libmicrohttpd", "libseccomp2", "libpq5", "python3 (>= 3.", "python3 (<< 3.":
            self.assertIn(name, depends)
        contents = output_of("dpkg-deb", "--contents", package)
        for path in "usr/libexec/cloche/cloche-native", "usr/lib/systemd/system/cloche.service":
            self.assertIn(f"./{path}\n", contents)


if __name__ == "__main__":
    unittest.main()
