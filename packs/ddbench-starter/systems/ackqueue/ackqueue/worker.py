"""Runs a command for each message of a queue, with the body on standard input."""

import argparse
import contextlib
import logging
import subprocess
import time

from .protocol import Client, Refused

log = logging.getLogger("ackqueue.worker")


def fetch(client, timeout):
    """Takes messages until the queue is empty or the window is full."""
    batch = []
    try:
        while (delivery := client.call("take", timeout=timeout))["tag"] is not None:
            batch.append(delivery)
    except Refused as refusal:
        if refusal.code != "window_full":
            raise
    return batch


def process(client, delivery, command):
    done = subprocess.run(command, input=delivery["body"], text=True).returncode == 0
    op = "ack" if done else "nack"
    try:
        client.call(op, tag=delivery["tag"])
        log.info("message %d: %s", delivery["id"], op)
    except Refused as refusal:
        log.warning("message %d: %s refused: %s", delivery["id"], op, refusal)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--broker", required=True, metavar="HOST:PORT")
    parser.add_argument("--queue", required=True)
    parser.add_argument("--name", default="worker")
    parser.add_argument("--window", type=int, default=2, help="messages to hold at once")
    parser.add_argument("--timeout", type=float, default=30.0, help="seconds to settle a message")
    parser.add_argument("--drain", action="store_true", help="exit when there is nothing to take")
    parser.add_argument("command", nargs="+")
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    with contextlib.closing(Client(args.broker)) as client:
        client.call("subscribe", name=args.name, queue=args.queue, window=args.window)
        while True:
            batch = fetch(client, args.timeout)
            for delivery in batch:
                process(client, delivery, args.command)
            if not batch:
                if args.drain:
                    return
                time.sleep(0.1)


if __name__ == "__main__":
    main()
