import tempfile
import unittest

from leaselock.journal import Journal
from leaselock.leases import LeaseTable
from leaselock.wire import Refused


class LeaseTableTest(unittest.TestCase):
    def setUp(self):
        self.folder = self.enterContext(tempfile.TemporaryDirectory())
        self.now = 0
        self.table = self.open()
        self.token = self.table.acquire("report", "first", ttl=10)["token"]

    def open(self):
        return LeaseTable(Journal(f"{self.folder}/leases.jsonl"), clock=lambda: self.now)

    def test_a_lease_runs_out(self):
        self.now = 10
        self.assertGreater(self.table.acquire("report", "second", ttl=10)["token"], self.token)
        with self.assertRaisesRegex(Refused, "not_holder"):
            self.table.release("report", self.token)

    def test_renewal_keeps_others_out(self):
        self.now = 9
        self.table.renew("report", self.token)
        self.now = 18
        with self.assertRaisesRegex(Refused, "held"):
            self.table.acquire("report", "second", ttl=10)

    def test_tokens_go_on_rising_after_a_restart(self):
        self.table.release("report", self.token)
        self.assertGreater(self.open().acquire("report", "second", ttl=10)["token"], self.token)

    def test_a_lease_survives_compaction_and_a_restart(self):
        self.table.compact()
        with self.assertRaisesRegex(Refused, "held"):
            self.open().acquire("report", "second", ttl=10)
