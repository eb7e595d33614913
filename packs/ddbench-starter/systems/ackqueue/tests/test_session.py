import tempfile
import unittest

from ackqueue.journal import Journal
from ackqueue.protocol import encode
from ackqueue.queues import Queues
from ackqueue.session import Session


class SessionTest(unittest.TestCase):
    def setUp(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        self.session = Session(Queues(Journal(folder)))

    def ask(self, op, **args):
        return self.session.answer(encode({"op": op, **args}))

    def test_malformed_requests_are_refused(self):
        for line in (b"{", b"[]", b'{"op": "shout"}', b'{"op": "publish", "queue": "jobs"}'):
            self.assertEqual(self.session.answer(line), {"ok": False, "error": "bad_request"})

    def test_taking_needs_a_subscription(self):
        self.assertEqual(self.ask("take")["error"], "not_subscribed")

    def test_closing_gives_messages_back(self):
        self.ask("publish", queue="jobs", body="a")
        self.ask("subscribe", name="first", queue="jobs")
        self.assertEqual(self.ask("take")["body"], "a")
        self.session.close()
        self.assertEqual(self.ask("stats", queue="jobs")["ready"], 1)
