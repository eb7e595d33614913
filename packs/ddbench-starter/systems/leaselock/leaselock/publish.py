"""Takes a key's lock, and replaces its object by standard input."""

import argparse
import logging
import sys
import time

from . import service
from .wire import Refused, call

log = logging.getLogger("leaselock.publish")


def wait_for_lock(lockd, key, owner, ttl):
    while True:
        try:
            return call(lockd, "acquire", lock=key, owner=owner, ttl=ttl)["token"]
        except Refused as refusal:
            if refusal.code != "held":
                raise
            time.sleep(0.1)


def publish(lockd, store, key, owner, ttl, lines):
    token = wait_for_lock(lockd, key, owner, ttl)
    log.info("%s holds %s, token %d", owner, key, token)
    try:
        upload = call(store, "begin", key=key, token=token)["upload"]
        for line in lines:
            call(lockd, "renew", lock=key, token=token)
            call(store, "part", upload=upload, data=line)
        call(store, "commit", upload=upload)
        log.info("%s published %s", owner, key)
    finally:
        try:
            call(lockd, "release", lock=key, token=token)
        except Refused as refusal:
            log.warning("%s could not release %s: %s", owner, key, refusal)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("key")
    parser.add_argument("--lockd", required=True, metavar="HOST:PORT")
    parser.add_argument("--store", required=True, metavar="HOST:PORT")
    parser.add_argument("--owner", required=True)
    parser.add_argument("--ttl", type=float, default=10.0, help="seconds")
    args = parser.parse_args()
    service.log_to_stderr()
    try:
        publish(args.lockd, args.store, args.key, args.owner, args.ttl, sys.stdin)
    except (OSError, Refused) as error:
        sys.exit(f"publish failed: {error}")


if __name__ == "__main__":
    main()
