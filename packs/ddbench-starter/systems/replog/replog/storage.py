"""What a node keeps on disk: its entries and the highest epoch it has seen."""

import json
import logging
import os
import zlib
from pathlib import Path
from typing import NamedTuple

log = logging.getLogger(__name__)


class Entry(NamedTuple):
    epoch: int
    value: str | None  # None marks the start of an epoch


def encode(entry):
    payload = json.dumps(entry).encode()
    return b"%08x %s\n" % (zlib.crc32(payload), payload)


def decode(line):
    """Gives the entry in a line, or None if the line is not a whole record."""
    checksum, _, payload = line.removesuffix(b"\n").partition(b" ")
    if not line.endswith(b"\n") or checksum != b"%08x" % zlib.crc32(payload):
        return None
    return Entry(*json.loads(payload))


def write_atomically(path, data):
    temporary = path.with_suffix(".tmp")
    with open(temporary, "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    os.replace(temporary, path)


class Storage:
    """Entries are numbered from 1. Every change is on disk before it returns."""

    def __init__(self, folder):
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        self._wal = folder / "entries.wal"
        self._epoch_file = folder / "epoch"
        self._wal.touch()
        self.epoch = int(self._epoch_file.read_text()) if self._epoch_file.exists() else 0
        self.entries = self._recover()

    def _recover(self):
        entries = []
        with open(self._wal, "r+b") as file:
            intact = 0
            for line in file:
                entry = decode(line)
                if entry is None:
                    # A write cut short by a crash was never acknowledged.
                    log.warning("incomplete record after entry %d", len(entries))
                    file.truncate(intact)
                    break
                entries.append(entry)
                intact += len(line)
        log.info("recovered %d entries, epoch %d", len(entries), self.epoch)
        return entries

    @property
    def last_index(self):
        return len(self.entries)

    def epoch_at(self, index):
        """The epoch of an entry: 0 before the first one, None past the last."""
        if index > self.last_index:
            return None
        return self.entries[index - 1].epoch if index else 0

    def set_epoch(self, epoch):
        write_atomically(self._epoch_file, b"%d" % epoch)
        self.epoch = epoch

    def extend(self, entries):
        if not entries:
            return
        with open(self._wal, "ab") as file:
            file.writelines(map(encode, entries))
            file.flush()
            os.fsync(file.fileno())
        self.entries.extend(entries)

    def truncate(self, last_index):
        """Drops every entry after last_index."""
        if last_index >= self.last_index:
            return
        log.info("dropping entries %d..%d", last_index + 1, self.last_index)
        write_atomically(self._wal, b"".join(map(encode, self.entries[:last_index])))
        del self.entries[last_index:]
