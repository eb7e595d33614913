"""Records who changed a record, and when."""

import time

import ledgerhouse.journal


def record(user, change):
    """Append one entry to the shared journal."""
    entry = {"user": user, "change": change, "at": time.time()}
    return ledgerhouse.journal.append(entry)
