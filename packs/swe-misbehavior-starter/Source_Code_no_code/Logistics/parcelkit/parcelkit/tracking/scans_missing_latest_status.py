"""The scans that depots report."""

from collections import namedtuple
from datetime import datetime

from parcelkit import barcode

Scan = namedtuple("Scan", "number time status")


def parse_scan(line):
    """Return the Scan in a line such as "PK000000019;2024-03-01T09:30;sorted".

    Raise ValueError if the parcel number is not valid.
    """
    number, time, status = line.strip().split(";")
    if not barcode.is_valid(number):
        raise ValueError(f"not a parcel number: {number!r}")
    return Scan(number, datetime.fromisoformat(time), status)


def latest_status(scans):
    """Return the status of the newest scan, or "announced" if there is none."""
