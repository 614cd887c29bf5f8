"""Webhooks, delivered to receivers that the tests start on loopback."""

import hmac
import json
import signal
import socket
import time
import unittest

from harness import LONG, SPIN, ServiceTest, tenant, wait_for
from servers import Postgres, Receiver


class WebhookTest(ServiceTest):
    def receiver(self, *statuses, **options):
        receiver = Receiver(*statuses, **options)
        self.addCleanup(receiver.close)
        return receiver

    def begin(self, hosts, more="", *arguments, **environment):
        settings = f"[webhooks]\nallowed_hosts = {hosts}\nsecret = common\nattempts = 3\n"
        self.start(settings + more, "--webhooks.backoff_ms=300", *arguments, **environment)

    def send(self, url, code="print(1)", **fields):
        return self.client.post("/v1/jobs", {"run": {"code": code, **fields}, "webhook": url})

    def settled(self, reply):
        job_id = self.expect(reply, 202)["id"]
        wait_for(lambda: self.job(job_id)["webhook"]["state"] != "pending")
        webhook = self.job(job_id)["webhook"]
        return webhook["state"], [delivery["status"] for delivery in webhook["deliveries"]]

    def test_it_is_signed_and_carries_the_job(self):
        receiver, proxy = self.receiver(), self.receiver()
        self.begin(
            receiver.host,
            "[tenant.default]\nwebhook_secret = own",
            http_proxy=proxy.url,
            no_proxy="",
        )
        reply = self.send(receiver.url)
        self.assertEqual(self.settled(reply), ("delivered", [200]))
        [(_, headers, body)] = receiver.calls
        self.assertEqual(json.loads(body), {**self.job(reply.json()["id"]), "webhook": None})
        parts = dict(part.split("=") for part in headers["Cloche-Signature"].split(","))
        self.assertEqual(
            parts["v1"], hmac.digest(b"own", f"{parts['t']}.".encode() + body, "sha256").hex()
        )
        self.assertAlmostEqual(int(parts["t"]), time.time(), delta=120)
        self.assertEqual(proxy.calls, [])

    def test_retries_back_off_on_postgres(self):
        postgres = Postgres()
        self.addCleanup(postgres.close)
        receiver = self.receiver(500, None)
        self.begin(receiver.host, "", "--jobs.store", postgres.url())
        self.assertEqual(self.settled(self.send(receiver.url)), ("delivered", [500, None, 200]))
        first, second, third = (call[0] for call in receiver.calls)
        self.assertGreater(second - first, 0.29)
        self.assertGreater(third - second, 0.59)

    def test_a_redirect_is_not_followed_and_tries_run_out(self):
        elsewhere = self.receiver()
        receiver = self.receiver(307, 302, 308, location=elsewhere.url)
        self.begin(receiver.host)
        self.assertEqual(self.settled(self.send(receiver.url)), ("failed", [307, 302, 308]))
        self.assertEqual(elsewhere.calls, [])

    def test_a_cancelled_job_is_reported(self):
        receiver = self.receiver()
        self.begin(receiver.host)
        reply = self.send(receiver.url, SPIN, limits=LONG)
        self.client.post(f"/v1/jobs/{reply.json()['id']}/cancel")
        self.settled(reply)
        self.assertEqual([json.loads(call[2])["state"] for call in receiver.calls], ["cancelled"])

    def test_retries_survive_a_crash(self):
        receiver = self.receiver(500)
        self.begin(receiver.host, "", "--webhooks.backoff_ms=1500")
        reply = self.send(receiver.url)
        wait_for(lambda: self.job(reply.json()["id"])["webhook"]["deliveries"])
        self.daemon.stop(signal.SIGKILL)
        self.daemon.start()
        self.client.close()
        self.assertEqual(self.settled(reply), ("delivered", [500, 200]))

    def test_a_receiver_that_hangs_does_not_hold_up_another_tenant(self):
        postgres = Postgres()
        self.addCleanup(postgres.close)
        for store in ("", postgres.url()):
            receiver, mute = self.receiver(), socket.create_server(("127.0.0.1", 0))
            self.addCleanup(mute.close)
            host = f"127.0.0.1:{mute.getsockname()[1]}"
            more = f"timeout_ms = 60000\n{tenant('a')}{tenant('b')}"
            self.begin(f"{host}, {receiver.host}", more, "--jobs.store", store)
            self.client = self.connect("a-key", checked=False)
            batch = [{"run": {"code": ""}, "webhook": f"http://{host}/"}] * 80
            for receipt in self.expect(self.client.post("/v1/jobs", {"jobs": batch}), 202)["jobs"]:
                self.job(receipt["id"])
            self.client = self.connect("b-key")
            self.assertEqual(self.settled(self.send(receiver.url)), ("delivered", [200]))
            self.assertEqual(self.metric('cloche_webhook_attempts_total.*"retry"'), 0)

    def test_only_listed_hosts(self):
        # This daemon runs no job, so nothing is ever called, whatever it accepts.
        self.begin("lms.test:8443, *.school.test", "[jobs]\nrun = false")
        for url in ("https://LMS.test:8443/a?b", "http://a.b.school.test:81/"):
            self.expect(self.send(url), 202)
        for url in [
            "https://lms.test/",
            "https://a.lms.test:8443/",
            "https://lms.test:8443@other.test/",
            "https://other.test/#@lms.test:8443",
            "https://school.test/",
            "https://highschool.test/",
            "https://a.school.test.other.test/",
            "ftp://lms.test:8443/",
            "lms.test:8443",
            "https://lms.test:8443/\r\nHeader: x",
            "https://lms.test:8443/" + "a" * 3000,
        ]:
            with self.subTest(url[:60]):
                self.expect_refusal(self.send(url), 400, "webhook")

    def test_it_is_never_sent_unsigned(self):
        receiver = self.receiver()
        self.begin(receiver.host, "", "--webhooks.secret=")
        self.expect_refusal(self.send(receiver.url), 400, "webhooks.secret")


if __name__ == "__main__":
    unittest.main()
