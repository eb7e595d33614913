"""Decides whether a failed job is tried again."""

import random

from jobmill.failures import TransientFailure


def next_delay(attempt, error, ceiling=60.0):
    """Return the seconds to wait, or None to give up."""
    if attempt >= 5 or not isinstance(error, TransientFailure):
        return None
    return min(ceiling, 2**attempt + random.random())
