"""Each refusal names the field, and leaves the daemon serving."""

import re
import socket
import unittest

from harness import SANITIZED, ServiceTest

BAD_FIELDS = [
    ({"code": None}, "code is required"),
    ({"code": 5}, "code must be a string"),
    ({"source": "x"}, "source is not a known field"),
    ({"stdin": ["a"]}, "stdin must be a string"),
    ({"stdin": {"base64": "*"}}, "stdin.base64 is not base64"),
    ({"stdin": {"base64": "AA\0A"}}, "stdin.base64 is not base64"),
    ({"stdin": {"base64": "AAAA", "more": 1}}, "stdin must be"),
    ({"args": "a b"}, "args must be an array"),
    ({"args": ["a", 1]}, "args[1] must be a string"),
    ({"args": ["a"] * 5000}, "args has 5000 items"),
    ({"files": ["a.py"]}, "files must be an object"),
    ({"files": {"a.py": 1}}, 'files["a.py"] must be'),
    ({"files": {"../a.py": ""}}, "../a.py"),
    ({"files": {"/a.py": ""}}, "/a.py"),
    ({"files": {"a/../../b": ""}}, "files"),
    ({"files": {"": ""}}, "files"),
    ({"files": {"main.py": ""}}, "main.py"),
    ({"files": {"a": "", "a/b": ""}}, "files"),
    ({"files": {"é" * 300: ""}}, "files"),
    ({"filename": "../x.py"}, "filename"),
    ({"filename": "a\0.py"}, "filename must not hold a NUL"),
    ({"collect": "out.txt"}, "collect must be an array"),
    ({"collect": [None]}, "collect[0] must be a string"),
    ({"collect": ["../x"]}, "collect"),
    ({"collect": ["a\0"]}, "collect[0] must not hold a NUL"),
    ({"engine": "pypy"}, 'engine is "pypy"'),
    ({"python": "2.7"}, 'python "2.7" is not here'),
    ({"python": 3.11}, "python must be a string"),
    ({"seed": "7"}, "seed must be a whole number"),
    ({"seed": 0.5}, "seed is 0.5"),
    ({"seed": 1e300}, "seed is 1e+300"),
    ({"limits": 5}, "limits must be an object"),
    ({"limits": {"cpu": 1}}, "limits.cpu is not a known field; use one of: cpu_ms"),
    ({"limits": {"cpu_ms": "1"}}, "limits.cpu_ms must be a whole number"),
    ({"limits": {"cpu_ms": True}}, "limits.cpu_ms must be a whole number"),
    ({"limits": {"cpu_ms": 0}}, "limits.cpu_ms is 0"),
    ({"limits": {"wall_ms": -1}}, "limits.wall_ms is -1"),
    ({"limits": {"cpu_ms": 30001}}, "limits.cpu_ms is 30001, over its ceiling; ask for 30000"),
    ({"limits": {"cpu_ms": 2**32 + 5}}, "over its ceiling"),
    ({"limits": {"memory_mb": 2049}}, "limits.memory_mb"),
    ({"limits": {"output_kb": 16385}}, "limits.output_kb"),
    ({"limits": {"steps": 10}, "engine": "cpython"}, "limits.steps needs the native engine"),
]

BAD_BODIES = [
    (b"", "empty"),
    (b"print(1)", "not valid JSON"),
    (b'{"code": "x",\n}', "line 2"),
    (b'{"code": "x"} more', "not valid JSON"),
    (b'["x"]', "must be a JSON object"),
    (b'{"code": "a", "code": "b"}', "duplicate"),
    (b'{"code": "\xff"}', "not valid JSON"),
    (b'{"code": "\\ud800"}', "not valid JSON"),
    (b'{"code": "", "files": {"a\\u0000": ""}}', "NUL"),
    ('{"code": ""}'.encode("utf-16"), "UTF-16"),
    (b"[" * 100_000, "depth"),
]

MB = 1 << 20


class RefusalTest(ServiceTest):
    settings = ""

    def tearDown(self):
        self.assertEqual(self.run_code("print(1)")["stdout"], "1\n")

    def raw(self, request):
        with socket.create_connection(("127.0.0.1", self.daemon.port), timeout=60) as connection:
            connection.sendall(request)
            return connection.recv(4096)

    def test_bad_fields(self):
        for fields, words in BAD_FIELDS:
            with self.subTest(words):
                self.expect_refusal(self.client.post("/v1/run", {"code": "", **fields}), 400, words)

    def test_bad_bodies(self):
        for body, words in BAD_BODIES:
            with self.subTest(body[:40]):
                self.expect_refusal(self.client.post("/v1/run", body), 400, words)

    def test_the_ceilings_themselves_are_allowed(self):
        limits = {"cpu_ms": 30000, "memory_mb": 2048, "output_kb": 16384}
        self.assertEqual(self.run_code("", limits=limits)["status"], "ok")

    def test_unknown_route_and_method(self):
        self.expect_refusal(self.client.get("/v1/nothing"), 404, "/v1/nothing")
        self.expect_refusal(self.client.get("/%ff%fe"), 404)
        self.expect_refusal(self.client.get("/v1/jobs/" + "x" * 5000), 404)
        reply = self.client.get("/v1/run")
        self.expect_refusal(reply, 405, "POST")
        self.assertEqual(reply.headers["Allow"], "POST")

    def test_a_large_body_is_refused_from_its_length_alone(self):
        head = b"POST /v1/run HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n" % (32 * MB + 1)
        self.assertIn(b" 413 ", self.raw(head))

    def test_a_client_that_sends_it_all_first_still_reads_the_refusal(self):
        self.expect_refusal(self.client.post("/v1/run", b" " * 40 * MB), 413, "32 MB")
        self.expect_refusal(self.client.post("/nothing", b" " * 20 * MB), 404)

    def test_a_large_chunked_body(self):
        self.expect_refusal(self.client.post("/v1/run", iter([b" " * MB] * 34)), 413, "32 MB")

    def test_a_body_whose_length_is_unclear(self):
        hidden = b"0\r\n\r\nGET /healthz HTTP/1.1\r\nHost: x\r\n\r\n"
        for headers in (
            b"Content-Length: 40\r\nTransfer-Encoding: chunked",
            b"Content-Length: 5\r\nContent-Length: 40",
            b"Content-Length: 5\r\nTransfer-Encoding : chunked",
            b"Transfer-Encoding: gzip",
        ):
            with socket.create_connection(("127.0.0.1", self.daemon.port), 60) as connection:
                connection.sendall(b"POST /v1/run HTTP/1.1\r\nHost: x\r\n%b\r\n\r\n" % headers)
                connection.sendall(hidden)
                with connection.makefile("rb") as replies:
                    text = replies.read()
            self.assertEqual(re.findall(rb"HTTP/1.1 (\d+)", text), [b"400"], headers)
            # libmicrohttpd 1.0 refuses some of them itself, in HTML.
            self.assertRegex(text, rb"length is unclear|<html>")

    def test_headers_are_bounded(self):
        self.assertIn(b" 431 ", self.raw(b"GET / HTTP/1.1\r\nHost: %b\r\n\r\n" % (b"x" * 33000)))
        self.assertIn(b" 414 ", self.raw(b"GET /%b HTTP/1.1\r\n\r\n" % (b"x" * 33000)))

    def test_what_is_not_http(self):
        self.assertNotIn(b" 200 ", self.raw(b"\x16\x03\x01 nonsense\r\n\r\n"))


class MemoryTest(ServiceTest):
    def test_tiny_values_cannot_fill_the_memory(self):
        self.start()
        for count, padding, status in ((10 * MB, 0, 413), (490_000, 0, 413), (490_000, 30, 400)):
            body = b'{"args": [%b{}]%b}' % (b"{}," * count, b" " * padding * MB)
            words = "too many JSON values" if status == 413 else "code is required"
            self.expect_refusal(self.client.post("/v1/run", body), status, words)
        if not SANITIZED:
            self.assertLess(self.daemon.memory_kb("VmHWM"), 300 * 1024)
            self.assertLess(self.daemon.memory_kb(), 40 * 1024)

    def test_the_largest_body_of_plain_text_fits(self):
        self.start()
        size = 32 * MB - 200
        result = self.run_code("import sys; print(len(sys.stdin.read()))", stdin="," * size)
        self.assertEqual(result["stdout"], f"{size}\n")

    def test_bodies_together_are_bounded(self):
        self.start("[server]\nmax_pending_mb = 1")
        self.expect_refusal(self.client.post("/v1/run", b" " * 2 * MB), 503, "max_pending_mb")
        small_but_costly = b'{"args": [' + b"{}," * 10000 + b"{}]}"
        self.expect_refusal(self.client.post("/v1/run", small_but_costly), 503, "max_pending_mb")
        self.assertEqual(self.run_code("#" + "x" * (MB // 2))["status"], "ok")


class OriginTest(ServiceTest):
    settings = "[server]\nallowed_origins = https://lms.test"

    def post(self, **headers):
        return self.client.post("/v1/run", {"code": ""}, headers)

    def test_a_foreign_page_is_refused(self):
        for origin in (
            "https://other.test",
            "null",
            "https://lms.test.other.test",
            "http://127.0.0.1",
        ):
            reply = self.post(Origin=origin)
            self.expect_refusal(reply, 403, origin, "server.allowed_origins")
            self.assertIsNone(reply.headers["Access-Control-Allow-Origin"])

    def test_our_own_page_is_served(self):
        self.expect(self.post(Origin=self.daemon.url))
        self.expect(self.post(Origin="http://localhost:1234", Host="localhost:1234"))

    def test_a_name_pointed_at_loopback_is_not_our_own(self):
        self.expect_refusal(self.post(Origin="http://other.test:80", Host="other.test:80"), 403)

    def test_an_allowed_page_can_read_replies_and_refusals(self):
        headers = {"Origin": "https://lms.test"}
        for reply in (self.post(**headers), self.client.post("/v1/run", b"{", headers)):
            self.assertEqual(reply.headers["Access-Control-Allow-Origin"], "https://lms.test")

    def test_preflight(self):
        headers = {"Origin": "https://lms.test", "Access-Control-Request-Headers": "authorization"}
        reply = self.client.request("OPTIONS", "/v1/jobs", None, headers)
        self.expect(reply, 204)
        self.assertEqual(reply.headers["Access-Control-Allow-Methods"], "POST, GET")
        self.assertEqual(reply.headers["Access-Control-Allow-Headers"], "authorization")
        foreign = {"Origin": "https://other.test"}
        self.expect_refusal(self.client.request("OPTIONS", "/v1/jobs", None, foreign), 403)


if __name__ == "__main__":
    unittest.main()
