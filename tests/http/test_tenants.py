"""Keys, and what each tenant may ask for."""

import signal
import time
import unittest

from harness import SPIN, ServiceTest, sha256, tenant, wait_for

NO_GRACE = "[server]\nshutdown_grace_s = 0\n"


class KeyTest(ServiceTest):
    settings = tenant("a") + tenant("b", max_cpu_ms=500, max_memory_mb=4096, engines="cpython")
    settings += tenant("c", engines="native")

    def test_a_key_is_needed(self):
        for header in (None, "Bearer", "Bearer a-ke", "Basic a-key", f"Bearer {sha256('a-key')}"):
            reply = self.client.post(
                "/v1/run", b"{not parsed", header and {"Authorization": header}
            )
            self.expect_refusal(reply, 401, "Authorization: Bearer")
            self.assertEqual(reply.headers["WWW-Authenticate"], "Bearer")
        self.expect(self.client.get("/v1/usage", {"Authorization": "bearer  a-key"}))

    def test_health_needs_none(self):
        for path in ("/healthz", "/readyz", "/v1/info", "/openapi.json"):
            self.expect(self.client.get(path))

    def test_a_submit_only_key_cannot_run_or_list(self):
        client = self.connect("a-submit-key")
        for reply in [
            client.post("/v1/run", {"code": ""}),
            client.post("/v1/jobs", {"run": {"code": ""}}),
            client.post("/v1/jobs", {"jobs": [{"run": {"code": ""}}]}),
            client.get("/v1/jobs"),
            client.get("/v1/usage"),
        ]:
            self.expect_refusal(reply, 403, "stored assignment")
        job_id = self.submit("", self.connect("a-key"))
        self.expect_refusal(client.get(f"/v1/jobs/{job_id}"), 404)
        self.expect_refusal(client.post(f"/v1/jobs/{job_id}/cancel"), 404)

    def test_ceilings_are_the_tenants_own(self):
        a, b = self.connect("a-key"), self.connect("b-key")
        for limits, takes, refuses in [({"cpu_ms": 501}, a, b), ({"memory_mb": 2100}, b, a)]:
            self.run_code("", takes, limits=limits)
            self.expect_refusal(refuses.post("/v1/run", {"code": "", "limits": limits}), 400)
        result = self.run_code(SPIN, b, limits={"wall_ms": 30000})
        self.assertEqual(result["limit"], "cpu_ms")
        self.assertLess(result["usage"]["cpu_ms"], 1500)

    def test_engines(self):
        b, c = self.connect("b-key"), self.connect("c-key")
        self.assertEqual(self.run_code("import ctypes", c)["status"], "unsupported")
        self.expect_refusal(c.post("/v1/run", {"code": "", "engine": "cpython"}), 403, "engine")
        self.assert_fields(self.run_code("", b), engine="cpython", fallback=None)
        self.expect_refusal(b.post("/v1/run", {"code": "", "engine": "native"}), 403, "engine")
        self.expect_refusal(b.post("/v1/run", {"code": "", "limits": {"steps": 9}}), 403, "steps")


class ReloadTest(ServiceTest):
    def reload(self, settings):
        before = self.daemon.log().count('"event":"reload')
        self.daemon.settings_file.write_text(settings)
        self.daemon.process.send_signal(signal.SIGHUP)
        wait_for(lambda: self.daemon.log().count('"event":"reload') > before)

    def statuses(self):
        return [self.connect(key).get("/v1/usage").status for key in (None, "a-key", "b-key")]

    def test_sighup(self):
        self.start()
        self.assertEqual(self.statuses(), [200, 200, 200])
        self.reload(tenant("a"))
        self.assertEqual(self.statuses(), [401, 200, 401])
        self.run_code("", self.connect("a-key"))

        self.reload(tenant("a", max_cpu_ms=77) + tenant("b"))
        usage = self.expect(self.connect("a-key").get("/v1/usage"))
        self.assertEqual((usage["runs"], usage["limits"]["ceilings"]["cpu_ms"]), (1, 77))

        self.reload("[tenant.b]\nkey_sha256 = oops")
        self.assertIn("cloche.ini:2", self.daemon.log())
        self.assertEqual(self.statuses(), [401, 200, 200])

        self.reload("")
        self.assertEqual(self.statuses(), [401, 401, 401])

    def test_a_run_outlives_its_tenant(self):
        self.start(tenant("a"))
        code = "import time; time.sleep(1); print(1)"
        run = self.in_background(self.run_code, code, self.connect("a-key"))
        self.wait_until_running()
        self.reload(tenant("b"))
        self.assertEqual(run.result()["stdout"], "1\n")


class AllowanceTest(ServiceTest):
    def test_request_rate(self):
        self.start(tenant("a", requests_per_minute=2) + tenant("b"))
        a = self.connect("a-key")
        self.run_code("", a)
        self.run_code("", a)
        reply = a.post("/v1/run", {"code": ""})
        self.expect_refusal(reply, 429, "requests_per_minute")
        self.assertIn(int(reply.headers["Retry-After"]), range(2, 31))
        self.assertEqual(self.expect(a.get("/v1/usage"))["runs"], 2)
        self.run_code("", self.connect("b-key"))

    def test_the_rate_recovers(self):
        self.start(tenant("a", requests_per_minute=60))
        a = self.connect("a-key", checked=False)
        while (reply := a.post("/v1/run", b"")).status != 429:
            pass
        time.sleep(int(reply.headers["Retry-After"]))
        self.run_code("", a)

    def test_concurrent_runs_and_queue_length(self):
        settings = tenant("a", concurrent_runs=1, queue_length=1) + tenant("b")
        self.start(NO_GRACE + settings, "--workers=2")
        a = self.connect("a-key")
        for _ in range(2):
            self.occupy_a_slot("a-key")
            self.wait_until_running()
        wait_for(lambda: a.get("/v1/usage").json()["queued"] == 1)
        self.expect_refusal(a.post("/v1/run", {"code": ""}), 429, "queue_length")
        self.run_code("", self.connect("b-key"))
        self.assert_fields(a.get("/v1/usage").json(), running=1, queued=1)

    def test_the_quota_stops_runs_and_jobs_and_survives_a_restart(self):
        self.start(tenant("a", cpu_quota_ms=150, quota_period_s=31622400) + tenant("b"))
        a = self.connect("a-key")
        self.run_code(SPIN, a, limits={"cpu_ms": 200, "wall_ms": 30000})
        for _ in range(2):
            reply = a.post("/v1/run", {"code": ""})
            self.expect_refusal(reply, 429, "cpu_quota_ms")
            self.assertGreater(int(reply.headers["Retry-After"]), 1)
            self.expect_refusal(a.post("/v1/jobs", {"run": {"code": ""}}), 429, "cpu_quota_ms")
            self.assertGreater(a.get("/v1/usage").json()["quota"]["used_cpu_ms"], 150)
            self.run_code("", self.connect("b-key"))
            self.daemon.stop()
            self.daemon.start()
            a.close()

    def test_the_quota_returns_with_the_next_period(self):
        self.start(tenant("a", cpu_quota_ms=1, quota_period_s=2))
        a = self.connect("a-key")
        while (reply := a.post("/v1/run", {"code": "sum(range(10**5))"})).status != 429:
            pass
        time.sleep(int(reply.headers["Retry-After"]))
        self.run_code("", a)

    def test_a_thousand_queued_runs_do_not_hold_up_another_tenant(self):
        self.start(NO_GRACE + tenant("a") + tenant("b"), "--workers=1")
        a, b = self.connect("a-key", checked=False), self.connect("b-key")
        busy = {"run": {"code": SPIN, "limits": {"cpu_ms": 400, "wall_ms": 30000}}}
        self.expect(a.post("/v1/jobs", {"jobs": [busy] * 1000}), 202)
        self.wait_until_running()
        for ask in (
            lambda: self.run_code("", b),
            lambda: self.job(self.submit("", b), b)["result"],
        ):
            before = a.get("/v1/usage").json()["runs"]
            self.assertEqual(ask()["status"], "ok")
            # The one that held the slot, and one more that may end while we ask.
            self.assertLessEqual(a.get("/v1/usage").json()["runs"] - before, 2)


if __name__ == "__main__":
    unittest.main()
