"""Runs one node of the cluster."""

import argparse
import functools
import logging

from . import wire
from .primary import Primary
from .replica import Replica
from .storage import Storage

log = logging.getLogger("replog.node")


class Node:
    def __init__(self, storage, call):
        self.replica = Replica(storage)
        self.call = call
        self.primary = None

    def operations(self):
        return {
            "append": self.append,
            "sync": self.sync,
            "promote": self.promote,
            "read": self.replica.read,
            "status": self.replica.status,
            "fence": self.replica.fence,
            "replicate": self.replica.replicate,
        }

    def promote(self, epoch, followers):
        with self.replica.lock:
            self.replica.enter_epoch(epoch)
            primary = self.primary = Primary(self.replica, epoch, followers, self.call)
        log.info("primary of epoch %d", epoch)
        # Committing a marker of this epoch commits everything before it.
        return primary.append(None)

    def append(self, value):
        if not isinstance(value, str):
            raise wire.Refused("bad_request")
        return self._current_primary().append(value)

    def sync(self):
        return self._current_primary().sync()

    def _current_primary(self):
        with self.replica.lock:
            if self.primary is None or self.primary.epoch != self.replica.storage.epoch:
                raise wire.Refused("not_primary")
            return self.primary


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True, help="folder for this node's files")
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--port-file", help="receives the port once the node listens")
    parser.add_argument("--peer-timeout", type=float, default=2.0, help="seconds")
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    node = Node(Storage(args.data), functools.partial(wire.call, timeout=args.peer_timeout))
    wire.serve(node.operations(), args.port, args.port_file)


if __name__ == "__main__":
    main()
