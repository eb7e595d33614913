"""The primary's side of the protocol, for the length of one epoch."""

import logging
import threading
from dataclasses import dataclass

from .storage import Entry
from .wire import Refused

log = logging.getLogger(__name__)


@dataclass
class Follower:
    name: str
    address: str
    sent: int  # where the next batch starts from: a guess until it is confirmed
    matched: int = 0


class Primary:
    def __init__(self, replica, epoch, followers, call):
        self.replica = replica
        self.storage = replica.storage
        self.epoch = epoch
        self.call = call
        # Separate from the replica's lock, so that reads never wait on the network.
        self.shipping = threading.Lock()
        self.followers = [
            Follower(name, address, self.storage.last_index) for name, address in followers.items()
        ]

    def append(self, value):
        with self.shipping:
            with self.replica.lock:
                self.replica.enter_epoch(self.epoch)
                self.storage.extend([Entry(self.epoch, value)])
                index = self.storage.last_index
            self._broadcast()
            with self.replica.lock:
                self.replica.enter_epoch(self.epoch)
                if self.replica.commit < index:
                    log.warning("no quorum for entry %d", index)
                    raise Refused("no_quorum")
            return {"index": index}

    def sync(self):
        with self.shipping:
            self._broadcast()
            return {"matched": {follower.name: follower.matched for follower in self.followers}}

    def _broadcast(self):
        reached = [follower for follower in self.followers if self._ship(follower)]
        if self._advance_commit():
            for follower in reached:
                self._ship(follower)

    def _advance_commit(self):
        with self.replica.lock:
            self.replica.enter_epoch(self.epoch)
            held = sorted([self.storage.last_index, *(f.matched for f in self.followers)])
            index = held[(len(held) - 1) // 2]
            # An older epoch's entry can still be replaced, even when a majority holds it.
            if index <= self.replica.commit or self.storage.epoch_at(index) != self.epoch:
                return False
            self.replica.commit = index
        log.info("committed up to %d", index)
        return True

    def _ship(self, follower):
        """Brings one follower up to date. Gives False if it cannot be reached."""
        while True:
            batch = self._batch_after(follower.sent)
            try:
                reply = self.call(follower.address, "replicate", **batch)
            except OSError:
                log.warning("%s is unreachable", follower.name)
                return False
            except Refused as refusal:
                if refusal.code == "stale_epoch":
                    self.replica.enter_epoch(refusal.details["epoch"])
                if refusal.code != "mismatch":
                    raise
                follower.sent = refusal.details["last_index"]
                log.info("%s is behind, resending from %d", follower.name, follower.sent + 1)
            else:
                follower.sent = follower.matched = reply["matched"]
                return True

    def _batch_after(self, index):
        with self.replica.lock:
            self.replica.enter_epoch(self.epoch)
            return {
                "epoch": self.epoch,
                "prev_index": index,
                "prev_epoch": self.storage.epoch_at(index),
                "entries": self.storage.entries[index:],
                "commit": self.replica.commit,
            }
