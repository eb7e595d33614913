"""Picks the unseen items out of a news feed."""

import itertools

from wirefeeds.parsing import items_in


def unseen(document, last_seen_id):
    """Return the items that are newer than the last one seen."""
    return list(itertools.takewhile(lambda item: item.id != last_seen_id, items_in(document)))
