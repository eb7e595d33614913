import tempfile
import unittest

from ackqueue.journal import Journal
from ackqueue.protocol import Refused
from ackqueue.queues import Consumer, Queues


class QueuesTest(unittest.TestCase):
    def setUp(self):
        self.folder = self.enterContext(tempfile.TemporaryDirectory())
        self.now = 0
        self.queues = Queues(Journal(self.folder), clock=lambda: self.now)
        self.consumer = Consumer("first", "jobs", window=2)
        self.queues.publish("jobs", "a")
        self.queues.publish("jobs", "b")

    def take(self):
        return self.queues.take(self.consumer, timeout=10)

    def test_a_higher_priority_goes_first(self):
        self.queues.publish("jobs", "urgent", priority=5)
        self.assertEqual([self.take().message.body for _ in range(2)], ["urgent", "a"])

    def test_the_window_limits_a_consumer(self):
        self.queues.publish("jobs", "c")
        first, _ = self.take(), self.take()
        with self.assertRaisesRegex(Refused, "window_full"):
            self.take()
        self.queues.ack(self.consumer, first.tag)
        self.assertEqual(self.take().message.body, "c")

    def test_a_message_that_timed_out_goes_to_another_consumer(self):
        self.take()
        self.now = 10
        other = Consumer("second", "jobs", window=1)
        self.assertEqual(self.queues.take(other, timeout=10).message.body, "a")

    def test_only_unacknowledged_messages_survive_a_restart(self):
        self.queues.ack(self.consumer, self.take().tag)
        self.take()
        self.assertEqual(Queues(Journal(self.folder)).stats("jobs"), {"ready": 1, "unacked": 0})
