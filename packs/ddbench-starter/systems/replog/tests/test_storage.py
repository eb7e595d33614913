import tempfile
import unittest
from pathlib import Path

from replog.storage import Entry, Storage, encode


class StorageTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.storage = Storage(self.folder)
        self.storage.extend([Entry(1, "a"), Entry(1, "b")])

    def test_entries_and_epoch_survive_a_restart(self):
        self.storage.set_epoch(3)
        reopened = Storage(self.folder)
        self.assertEqual(reopened.entries, [Entry(1, "a"), Entry(1, "b")])
        self.assertEqual(reopened.epoch, 3)

    def test_truncation_survives_a_restart(self):
        self.storage.truncate(1)
        self.storage.extend([Entry(2, "c")])
        self.assertEqual(Storage(self.folder).entries, [Entry(1, "a"), Entry(2, "c")])

    def test_an_incomplete_record_is_not_an_entry(self):
        with open(self.folder / "entries.wal", "ab") as file:
            file.write(encode(Entry(1, "c"))[:-4])
        with self.assertLogs("replog.storage", "WARNING"):
            self.assertEqual(Storage(self.folder).last_index, 2)
