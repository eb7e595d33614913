"""Who holds which lock, and until when."""

import logging
import threading
import time
from dataclasses import dataclass

from .wire import Refused

log = logging.getLogger(__name__)

MAX_TTL = 3600


@dataclass
class Lease:
    lock: str
    owner: str
    token: int
    ttl: float
    deadline: float = 0.0

    def record(self):
        return {
            "type": "grant",
            "lock": self.lock,
            "owner": self.owner,
            "token": self.token,
            "ttl": self.ttl,
        }


class LeaseTable:
    def __init__(self, journal, compact_every=1000, clock=time.monotonic):
        self.journal = journal
        self.compact_every = compact_every
        self.clock = clock
        self.mutex = threading.RLock()
        self.leases = {}
        self.last_token = 0
        records = journal.replay()
        for record in records:
            self._apply(record)
        log.info("replayed %d records, %d locks held", len(records), len(self.leases))

    def acquire(self, lock, owner, ttl):
        if not (isinstance(lock, str) and isinstance(owner, str) and 0 < ttl <= MAX_TTL):
            raise Refused("bad_request")
        with self.mutex:
            if holder := self._holder(lock):
                raise Refused("held", owner=holder.owner)
            lease = Lease(lock, owner, self.last_token + 1, ttl)
            log.info("granted %s to %s, token %d", lock, owner, lease.token)
            self._commit(lease.record())
            return {"token": lease.token}

    def renew(self, lock, token):
        with self.mutex:
            lease = self._held_with(lock, token)
            lease.deadline = self.clock() + lease.ttl
            return {}

    def release(self, lock, token):
        with self.mutex:
            lease = self._held_with(lock, token)
            log.info("%s released %s", lease.owner, lock)
            self._commit({"type": "release", "lock": lock})
            return {}

    def compact(self):
        """Replaces the journal by the few records that give the present state."""
        with self.mutex:
            records = [{"type": "counter", "token": self.last_token}]
            records += [lease.record() for lease in self.leases.values()]
            self.journal.rewrite(records)
            log.info("compacted the journal to %d records", len(records))
            return {"records": len(records)}

    def _holder(self, lock):
        lease = self.leases.get(lock)
        if lease and lease.deadline <= self.clock():
            log.info("lease of %s on %s ran out", lease.owner, lock)
            self._commit({"type": "release", "lock": lock})
            return None
        return lease

    def _held_with(self, lock, token):
        lease = self._holder(lock)
        if lease is None or lease.token != token:
            raise Refused("not_holder")
        return lease

    def _commit(self, record):
        self.journal.append(record)
        self._apply(record)
        if self.journal.appended >= self.compact_every:
            self.compact()

    def _apply(self, record):
        if record["type"] == "grant":
            lease = Lease(record["lock"], record["owner"], record["token"], record["ttl"])
            # The clock does not survive a restart, so a replayed lease starts afresh.
            lease.deadline = self.clock() + lease.ttl
            self.leases[lease.lock] = lease
            self.last_token = max(self.last_token, lease.token)
        elif record["type"] == "release":
            del self.leases[record["lock"]]
        elif record["type"] == "counter":
            self.last_token = max(self.last_token, record["token"])
