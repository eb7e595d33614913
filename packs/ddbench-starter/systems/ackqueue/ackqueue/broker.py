"""Runs the broker."""

import argparse
import logging
import os
import socketserver
import threading

from .journal import Journal
from .protocol import encode
from .queues import Queues
from .session import Session

log = logging.getLogger("ackqueue.broker")


class Connection(socketserver.StreamRequestHandler):
    def handle(self):
        session = Session(self.server.queues)
        try:
            for line in self.rfile:
                self.wfile.write(encode(self.server.exclusively(session.answer, line)))
        except OSError as error:
            log.info("connection lost: %s", error)
        finally:
            self.server.exclusively(session.close)


class Broker(socketserver.ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True

    def __init__(self, port, queues):
        super().__init__(("127.0.0.1", port), Connection)
        self.queues = queues
        self.mutex = threading.Lock()

    def exclusively(self, action, *args):
        with self.mutex:
            try:
                return action(*args)
            except Exception:
                # Memory may no longer agree with the journal, and only a replay can tell.
                log.critical("stopping after an unexpected error", exc_info=True)
                os._exit(70)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True, help="folder for the journal")
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--port-file", help="receives the port once the broker listens")
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    with Broker(args.port, Queues(Journal(args.data))) as broker:
        port = broker.server_address[1]
        log.info("listening on port %d", port)
        if args.port_file:
            with open(f"{args.port_file}.tmp", "w") as file:
                file.write(str(port))
            os.replace(f"{args.port_file}.tmp", args.port_file)
        broker.serve_forever()


if __name__ == "__main__":
    main()
