"""The state that every node has, and the follower's side of the protocol."""

import logging
import threading

from .storage import Entry
from .wire import Refused

log = logging.getLogger(__name__)


class Replica:
    def __init__(self, storage):
        self.storage = storage
        self.lock = threading.RLock()
        # Not stored: a restarted node learns it from the primary.
        self.commit = 0

    def enter_epoch(self, epoch):
        """Moves to an epoch, or refuses if it has been superseded."""
        with self.lock:
            if epoch < self.storage.epoch:
                raise Refused("stale_epoch", epoch=self.storage.epoch)
            if epoch > self.storage.epoch:
                log.info("entering epoch %d", epoch)
                self.storage.set_epoch(epoch)

    def fence(self, epoch):
        """Promises to ignore older primaries. Each epoch is promised once."""
        with self.lock:
            if epoch <= self.storage.epoch:
                raise Refused("stale_epoch", epoch=self.storage.epoch)
            self.enter_epoch(epoch)
            return self.status()

    def replicate(self, epoch, prev_index, prev_epoch, entries, commit):
        """Takes the primary's entries that follow prev_index."""
        with self.lock:
            self.enter_epoch(epoch)
            if self.storage.epoch_at(prev_index) != prev_epoch:
                self.storage.truncate(prev_index - 1)
                raise Refused("mismatch", last_index=self.storage.last_index)
            self._store(prev_index, [Entry(*entry) for entry in entries])
            matched = prev_index + len(entries)
            self.commit = max(self.commit, min(commit, matched))
            if entries:
                log.info("took %d..%d in epoch %d", prev_index + 1, matched, epoch)
            return {"matched": matched}

    def _store(self, prev_index, entries):
        # A batch may be sent again, so part of it can be here already.
        for offset, entry in enumerate(entries):
            if self.storage.epoch_at(prev_index + offset + 1) != entry.epoch:
                self.storage.truncate(prev_index + offset)
                self.storage.extend(entries[offset:])
                return

    def read(self):
        with self.lock:
            committed = self.storage.entries[: self.commit]
        return {"values": [entry.value for entry in committed if entry.value is not None]}

    def status(self):
        with self.lock:
            last_index = self.storage.last_index
            return {
                "epoch": self.storage.epoch,
                "last_index": last_index,
                "last_epoch": self.storage.epoch_at(last_index),
                "commit": self.commit,
            }
