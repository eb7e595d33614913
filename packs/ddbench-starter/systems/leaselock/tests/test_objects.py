import tempfile
import unittest

from leaselock.objects import ObjectStore
from leaselock.wire import Refused


class ObjectStoreTest(unittest.TestCase):
    def setUp(self):
        self.path = self.enterContext(tempfile.TemporaryDirectory()) + "/objects.json"
        self.store = ObjectStore(self.path)

    def put(self, token, *parts):
        upload = self.store.begin("report", token)["upload"]
        for data in parts:
            self.store.part(upload, data)
        self.store.commit(upload)

    def test_parts_are_joined_and_survive_a_restart(self):
        self.put(1, "a", "b")
        self.assertEqual(ObjectStore(self.path).get("report"), {"token": 1, "data": "ab"})

    def test_a_holder_may_write_twice(self):
        self.put(1, "a")
        self.put(1, "b")
        self.assertEqual(self.store.get("report")["data"], "b")

    def test_an_older_token_is_refused(self):
        self.put(2, "new")
        with self.assertLogs("leaselock.objects"), self.assertRaisesRegex(Refused, "stale_token"):
            self.put(1, "old")
        self.assertEqual(self.store.get("report")["data"], "new")
