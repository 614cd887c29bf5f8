"""POST /v1/run: the reply, and inputs as people really send them."""

import base64
import os
import random
import subprocess
import unittest

from harness import SPIN, ServiceTest


def encoded(data):
    return {"base64": base64.b64encode(data).decode()}


class RunTest(ServiceTest):
    settings = ""

    def test_output_and_usage(self):
        result = self.run_code("print(input())", stdin="hi\n")
        self.assert_fields(
            result, status="ok", exit_code=0, stdout="hi\n", stderr="", error=None, limit=None
        )
        self.assertGreater(result["usage"]["memory_kb"], 0)
        self.assertNotIn("stdout_base64", result)

    def test_traceback(self):
        result = self.run_code("def f():\n    return 1 / 0\nf()\n")
        self.assert_fields(result, status="runtime_error", exit_code=1)
        error = result["error"]
        self.assert_fields(error, type="ZeroDivisionError", message="division by zero", line=2)
        self.assertEqual(error["traceback"], result["stderr"])
        outer, inner = error["frames"]
        self.assert_fields(outer, file="main.py", line=3, function="<module>")
        self.assertEqual(inner["source"][inner["column"] : inner["end_column"]], "1 / 0")

    def test_syntax_error(self):
        result = self.run_code("print(1)\nif x\n")
        self.assert_fields(result, status="syntax_error", stdout="")
        self.assert_fields(result["error"], type="SyntaxError", message="expected ':'", line=2)

    def test_filename_and_args(self):
        result = self.run_code(
            "import sys\nprint(sys.argv)\n1/0", filename="é x.py", args=["a b", "", "ü"]
        )
        self.assertEqual(result["stdout"], "['é x.py', 'a b', '', 'ü']\n")
        self.assertEqual(result["error"]["frames"][0]["file"], "é x.py")

    def test_files_in_and_out(self):
        result = self.run_code(
            "import helper\n"
            "open('out.txt', 'w').write(str(helper.X))\n"
            "open('out.bin', 'wb').write(open('data/a.bin', 'rb').read() + b'\\xff')\n",
            files={"helper.py": "X = 41\n", "data/a.bin": encoded(b"\0\1")},
            collect=["out.txt", "out.bin", "absent"],
        )
        self.assertEqual(result["files"], {"out.txt": "41", "out.bin": encoded(b"\0\1\xff")})

    def test_native_tells_a_misspelt_module_from_one_it_lacks(self):
        reply = self.run_code("import maths", engine="native")
        self.assertEqual(reply["error"]["type"], "ModuleNotFoundError")
        for module in "socket", "numpy":
            reply = self.run_code(f"import {module}", engine="native")
            self.assertEqual(reply["status"], "unsupported")

    def test_seed(self):
        code = "import random\nprint(random.random())"
        for seed in (0, 7, -7, 2**63 - 1):
            expected = f"{random.Random(seed).random()}\n"
            self.assertEqual(self.run_code(code, seed=seed)["stdout"], expected)
        self.assertNotEqual(self.run_code(code)["stdout"], self.run_code(code)["stdout"])

    def test_each_limit_is_named_and_keeps_the_output(self):
        for status, limit, value, code in [
            ("time_limit", "cpu_ms", 100, SPIN),
            ("time_limit", "wall_ms", 1000, "import time; time.sleep(20)"),
            ("memory_limit", "memory_mb", 32, "x = [b'x' * 10**6 + bytes(i) for i in range(500)]"),
            ("output_limit", "output_kb", 1, "for i in range(10**6): print(i)"),
        ]:
            with self.subTest(limit):
                limits = {"wall_ms": 30000, limit: value}
                result = self.run_code(f"print('before')\n{code}", limits=limits)
                self.assert_fields(result, status=status, limit=limit)
                self.assertTrue(result["stdout"].startswith("before\n"))

    def test_auto_prefers_native_and_says_why_it_left(self):
        self.require_auto_to_prefer_native()
        self.assert_fields(self.run_code("print(1)"), engine="native", fallback=None)
        before = self.metric("cloche_fallbacks_total.*ctypes")
        result = self.run_code("print(input())\nimport ctypes", stdin="once")
        self.assert_fields(result, status="ok", engine="cpython", stdout="once\n")
        self.assertIn("ctypes", result["fallback"])
        self.assertEqual(self.metric("cloche_fallbacks_total.*ctypes"), before + 1)

    def test_steps_mean_native_with_no_fallback(self):
        result = self.run_code(SPIN, limits={"steps": 10000})
        self.assert_fields(result, status="step_limit", limit="steps", engine="native")
        result = self.run_code("import ctypes", limits={"steps": 10000})
        self.assertEqual(result["status"], "unsupported")

    def test_time_defaults_follow_the_other_limits(self):
        self.start("[limits]\ncpu_ms = 20\nwall_ms = 1")
        sleep = "import time; time.sleep(1.2)"
        self.assertEqual(self.run_code(sleep)["limit"], "wall_ms")
        self.assertEqual(self.run_code(sleep, limits={"cpu_ms": 5000})["status"], "ok")
        self.assertEqual(self.run_code(sleep, limits={"steps": 10**9})["status"], "ok")

    def test_recursion_is_a_ceiling(self):
        code = "import sys\nsys.setrecursionlimit(10**6)\nf = lambda n: n and f(n - 1)\nf(5000)"
        self.assertEqual(self.run_code(code)["status"], "ok")
        result = self.run_code(code, limits={"recursion": 2000})
        self.assertEqual(result["error"]["type"], "RecursionError")

    def test_null_means_absent_and_whole_floats_are_numbers(self):
        body = b'{"code": "print(1)", "stdin": null, "seed": null, "limits": {"cpu_ms": 2e3}}'
        self.assertEqual(self.expect(self.client.post("/v1/run", body))["stdout"], "1\n")

    def test_any_content_type_a_byte_order_mark_and_chunks(self):
        body = b'{"code": "print(1)"}'
        for reply in [
            self.client.post(
                "/v1/run", body, {"Content-Type": "application/x-www-form-urlencoded"}
            ),
            self.client.post("/v1/run", b"\xef\xbb\xbf" + body + b"\r\n"),
            self.client.post("/v1/run", iter([body[:7], body[7:]])),
        ]:
            self.assertEqual(self.expect(reply)["stdout"], "1\n")

    def test_base64_with_line_breaks_or_without_padding(self):
        for text in ("aGVs\nbG8=\n", "aGVsbG8"):
            result = self.run_code("print(input())", stdin={"base64": text})
            self.assertEqual(result["stdout"], "hello\n")

    def test_input_read_line_by_line_takes_none_of_the_programs_memory(self):
        code = "import sys\nprint(sum(1 for line in sys.stdin))"
        for engine in "native", "cpython":
            stdin, limits = ("x" * 199 + "\n") * 100_000, {"memory_mb": 16}
            result = self.run_code(code, stdin=stdin, limits=limits, engine=engine)
            self.assert_fields(result, status="ok", stdout="100000\n")

    def test_what_the_library_holds_survives_collections_and_dead_classes_do_not(self):
        code = (
            "import collections.abc, json, random, sys\n"
            "json.kept, sys.kept = [str(2**70)], {'a' * 9: (2.5e300,)}\n"
            "random.random.__self__.__class__ = type('Mine', (random.Random,), {'n': 7})\n"
            "for i in range(20000): type('C', (), {'weight': [i] * 1000})\n"
            "print(json.kept, sys.kept, random.random.__self__.n)"
        )
        result = self.run_code(code, engine="native", limits={"memory_mb": 100, "cpu_ms": 30000})
        expected = "['1180591620717411303424'] {'aaaaaaaaa': (2.5e+300,)} 7\n"
        self.assert_fields(result, status="ok", stdout=expected)

    def test_large_input_and_output(self):
        text = "0123456789é\n" * 400_000
        result = self.run_code(
            "import sys; sys.stdout.write(sys.stdin.read())",
            stdin=text,
            limits={"output_kb": 16384},
        )
        self.assertTrue(result["stdout"] == text)

    def test_invalid_output_is_replaced_as_python_would(self):
        alphabet = b"a\x80\xbf\xc0\xc2\xe0\xa0\x9f\xed\xef\xf0\x90\x8f\xf4\xf5\xff"
        data = bytes(random.Random(1).choices(alphabet, k=20000)) + b"\xf0\x9f\x99"
        result = self.run_code(
            "import sys; sys.stderr.buffer.write(sys.stdin.buffer.read())", stdin=encoded(data)
        )
        self.assertEqual(ascii(result["stderr"]), ascii(data.decode(errors="replace")))
        self.assertEqual(base64.b64decode(result["stderr_base64"]), data)

    def test_nul_and_lone_surrogates_in_a_message(self):
        self.assertEqual(self.run_code("raise ValueError('a\\0b')")["error"]["message"], "a\0b")
        self.assertEqual(self.run_code("raise OSError('\\ud800')")["error"]["type"], "OSError")

    def test_a_crash_costs_one_run(self):
        result = self.run_code("import ctypes\nprint('x')\nctypes.string_at(0)", engine="cpython")
        self.assert_fields(result, status="runtime_error", signal=11, exit_code=None)
        self.assertEqual(self.run_code("print(1)")["stdout"], "1\n")

    def test_behaves_as_python3_does(self):
        echo = b"import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read())\n"
        for name, (code, stdin) in {
            "byte order mark": (b"\xef\xbb\xbfprint('\xc3\xa9')\n1/0\n", b""),
            "CRLF": (b"s = '''a\r\nb'''\r\nprint(repr(s))\r\n[][0]\r\n", b""),
            "bare CR": (b"print(1)\rprint(2)\r", b""),
            "tabs": (b"if 1:\n\tprint(1)\n\t{}[0]\n", b""),
            "tabs and spaces": (b"if 1:\n\tx = 1\n        y = 2\n", b""),
            "latin-1": (b"# coding: latin-1\nprint('\xe9')\n", b""),
            "empty": (b"", b""),
            "no last newline": (b"print(input())", b"x"),
            "CRLF in stdin": (
                b"import sys\nprint(repr(input()), sys.stdin.readlines())",
                b"a\r\nb\r\n",
            ),
            "binary stdin": (echo, bytes(range(256))),
            "NUL in stdin and stdout": (b"print(input(), '\\0')", b"a\0b\n"),
            "exit with a message": (b"raise SystemExit('bye')", b""),
        }.items():
            with self.subTest(name):
                folder = self.folder()
                (folder / "main.py").write_bytes(code)
                python = subprocess.run(
                    ["/usr/bin/python3", "main.py"],
                    input=stdin,
                    capture_output=True,
                    cwd=folder,
                    env={"LC_ALL": "C.UTF-8"},
                )
                stderr = python.stderr.replace(os.fsencode(folder) + b"/", b"")
                self.assert_fields(
                    self.run_code(encoded(code), stdin=encoded(stdin)),
                    exit_code=python.returncode,
                    stdout=python.stdout.decode(errors="replace"),
                    stderr=stderr.decode(errors="replace"),
                )


if __name__ == "__main__":
    unittest.main()
