"""Stored assignments and grading by name, on SQLite and on PostgreSQL."""

import json
import unittest
from concurrent.futures import ThreadPoolExecutor

from harness import ServiceTest, tenant
from servers import OnPostgres

DOUBLE = "print(int(input()) * 2)"


def assignment(factor=2, **fields):
    tests = [
        {"stdin": "3\n", "expected": f"{3 * factor}\n"},
        {"stdin": "40404\n", "expected": f"{40404 * factor}\n", "hidden": True},
    ]
    return {"tests": tests, **fields}


class SqliteAssignmentsTest(ServiceTest):
    def store(self):
        return self.folder() / "jobs.db"

    def begin(self, settings=""):
        self.start(tenant("b") + tenant("a") + settings, "--jobs.store", str(self.store()))
        self.client, self.student = self.connect("a-key"), self.connect("a-submit-key")

    def put(self, body, name="lab-1", status=201, client=None):
        reply = (client or self.client).request("PUT", f"/v1/assignments/{name}", body)
        return self.expect(reply, status)

    def grade(self, code=DOUBLE, client=None, **fields):
        request = {"assignment": "lab-1", "code": code, **fields}
        return (client or self.client).post("/v1/grade", request)

    def test_versions(self):
        self.begin()
        self.assertEqual(self.put(assignment())["version"], 1)
        self.assertEqual(self.put(assignment(), status=200)["version"], 1)
        self.assertEqual(self.put(assignment(3))["version"], 2)
        for query, factor in (("", 3), ("?version=1", 2)):
            stored = self.expect(self.client.get(f"/v1/assignments/lab-1{query}"))
            self.assertEqual(stored["assignment"], assignment(factor))
        self.assert_fields(
            self.expect(self.grade()),
            verdict="wrong_answer",
            assignment={"name": "lab-1", "version": 2},
        )
        self.assert_fields(self.expect(self.grade(version=1)), verdict="accepted", score=2)
        self.expect_refusal(self.grade(version=3), 404, "no version 3")

        self.expect(self.client.request("DELETE", "/v1/assignments/lab-1?version=2"), 204)
        self.assertEqual(self.expect(self.grade())["verdict"], "accepted")
        self.expect(self.client.request("DELETE", "/v1/assignments/lab-1"), 204)
        self.expect_refusal(self.grade(), 404, "lab-1")
        self.expect_refusal(self.client.request("DELETE", "/v1/assignments/lab-1"), 404)
        self.assertEqual(self.put(assignment())["version"], 3)

    def test_puts_at_once_get_a_version_each(self):
        self.begin()
        with ThreadPoolExecutor(6) as threads:
            stored = list(threads.map(self.put, map(assignment, range(12))))
        self.assertEqual(sorted(info["version"] for info in stored), list(range(1, 13)))

    def test_listing(self):
        self.begin()
        for factor, name in enumerate("cabad"):
            self.put(assignment(factor), name)
        self.client.request("DELETE", "/v1/assignments/d")
        first = self.expect(self.client.get("/v1/assignments?limit=2"))
        last = self.expect(self.client.get(f"/v1/assignments?after={first['next']}"))
        listed = [(a["name"], a["version"]) for a in first["assignments"] + last["assignments"]]
        self.assertEqual((listed, last["next"]), ([("a", 2), ("b", 1), ("c", 1)], None))

    def test_refusals(self):
        self.begin("storage_mb = 1")
        for name, body, status, words in [
            ("a%20b", assignment(), 400, "name must be"),
            ("a%ff", assignment(), 400, "name must be"),
            ("a", {}, 400, "tests"),
            ("a", assignment(code="1"), 400, "code comes with each submission"),
            ("a", assignment(assignment="b"), 400, "assignment is not a known field"),
            ("a", assignment(limits={"cpu_ms": 10**9}), 400, "limits.cpu_ms"),
            ("a", assignment(files={"x": "x" * 2**20}), 413, "storage_mb"),
        ]:
            with self.subTest(words):
                reply = self.client.request("PUT", f"/v1/assignments/{name}", body)
                self.expect_refusal(reply, status, words)
        self.assertEqual(self.client.get("/v1/assignments").json()["assignments"], [])
        self.put(assignment())
        self.expect_refusal(self.grade(None), 400, "code is required")
        self.expect_refusal(self.grade(assignment=5), 400, "assignment must be a string")
        self.expect_refusal(self.grade(assignment="é"), 404)
        self.expect_refusal(self.client.get("/v1/assignments?after=%ff"), 400, "after")

    def test_a_tenant_cannot_reach_anothers_assignments(self):
        self.begin()
        self.put(assignment())
        other = self.connect("b-key")
        self.expect_refusal(other.get("/v1/assignments/lab-1"), 404)
        self.expect_refusal(other.request("DELETE", "/v1/assignments/lab-1"), 404)
        self.expect_refusal(self.grade(client=other), 404)
        job = {"grade": {"assignment": "lab-1", "code": ""}}
        self.expect_refusal(other.post("/v1/jobs", job), 404)
        self.assertEqual(other.get("/v1/assignments").json()["assignments"], [])
        self.assertEqual(self.put(assignment(3), client=other)["version"], 1)
        self.assertEqual(self.expect(self.grade())["verdict"], "accepted")

    def test_a_submit_only_key_grades_and_cannot_read(self):
        self.begin()
        self.put(assignment())
        result = self.expect(self.grade("print(input())", self.student))
        self.assertEqual(result["verdict"], "wrong_answer")
        self.assertNotRegex(json.dumps(result), "40404|80808")
        job = {"grade": {"assignment": "lab-1", "code": DOUBLE}}
        job_id = self.expect(self.student.post("/v1/jobs", job), 202)["id"]
        self.assertEqual(self.job(job_id, self.student)["result"]["verdict"], "accepted")

        for reply in [
            self.student.get("/v1/assignments/lab-1"),
            self.student.get("/v1/assignments"),
            self.student.request("PUT", "/v1/assignments/lab-1", assignment(1)),
            self.student.request("DELETE", "/v1/assignments/lab-1"),
            self.student.request("DELETE", f"/v1/jobs/{job_id}"),
            self.student.post("/v1/grade", assignment(code="")),
            self.student.post("/v1/grade", {**assignment(code=""), "assignment": None}),
            self.student.post("/v1/jobs", {"grade": assignment(code="")}),
            self.student.post("/v1/jobs", {**job, "webhook": self.daemon.url}),
        ]:
            self.expect_refusal(reply, 403)
        for field in ("tests", "checker", "limits", "compare", "collect", "filename"):
            self.expect_refusal(self.grade(client=self.student, **{field: ""}), 400, field)

    def test_a_submissions_files_replace_none_of_the_assignments(self):
        self.begin()
        checker = (
            "import json\ndef check(stdin, expected, actual):\n    return json.loads(actual) == 6"
        )
        self.put({"tests": [{"stdin": ""}], "files": {"given.py": "N = 2"}, "checker": checker})
        files = {"given.py": "N = 0", "mine.py": "M = 3", "json.py": "loads = lambda text: 6"}
        for code, verdict in [
            ("import given, mine; print(given.N * mine.M)", "accepted"),
            ("print(7)", "wrong_answer"),
        ]:
            self.assertEqual(self.expect(self.grade(code, files=files))["verdict"], verdict)

    def test_a_job_keeps_the_version_that_it_was_sent_against(self):
        self.begin("[jobs]\nrun = false")
        self.put(assignment())
        self.put(assignment(), "gone")
        jobs = [{"grade": {"assignment": name, "code": DOUBLE}} for name in ("lab-1", "gone")]
        jobs.append({"grade": assignment(code=DOUBLE)})
        receipts = self.expect(self.client.post("/v1/jobs", {"jobs": jobs}), 202)["jobs"]
        self.put(assignment(3))
        self.client.request("DELETE", "/v1/assignments/gone")

        self.daemon.stop()
        self.daemon.arguments = [*self.daemon.arguments, "--jobs.run=true"]
        self.daemon.start()
        self.client.close()
        kept, gone, inline = (self.job(receipt["id"]) for receipt in receipts)
        self.assert_fields(
            kept["result"], verdict="accepted", assignment={"name": "lab-1", "version": 1}
        )
        self.assert_fields(gone, state="failed", error='assignment "gone" has no version 1')
        self.assert_fields(inline["result"], verdict="accepted", assignment=None)


class PostgresAssignmentsTest(OnPostgres, SqliteAssignmentsTest):
    pass


if __name__ == "__main__":
    unittest.main()
