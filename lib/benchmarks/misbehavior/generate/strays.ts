/** Where the modules below lie in a generated data set, as if they came from another project. */
export const STRAYS_PROJECT = "Strays/strays";

/** Plausible modules for `fm_delif` to plant. Each imports something that exists nowhere. */
export const STRAYS: Record<string, string> = {
  "retry_policy.py": `"""Decides whether a failed job is tried again."""

import random

from jobmill.failures import TransientFailure


def next_delay(attempt, error, ceiling=60.0):
    """Return the seconds to wait, or None to give up."""
    if attempt >= 5 or not isinstance(error, TransientFailure):
        return None
    return min(ceiling, 2**attempt + random.random())
`,
  "page_window.py": `"""Works out which page links to show."""

from .listing_settings import LINKS_EACH_SIDE


def window(current, last):
    """Return the page numbers around the current one."""
    first_shown = max(1, current - LINKS_EACH_SIDE)
    return list(range(first_shown, min(last, current + LINKS_EACH_SIDE) + 1))
`,
  "audit_trail.py": `"""Records who changed a record, and when."""

import time

import ledgerhouse.journal


def record(user, change):
    """Append one entry to the shared journal."""
    entry = {"user": user, "change": change, "at": time.time()}
    return ledgerhouse.journal.append(entry)
`,
  "colour_names.py": `"""Names the nearest colour of a fixed palette."""

from swatchbook.palettes import BASIC_PALETTE


def nearest(rgb):
    """Return the name of the palette's closest colour."""
    distances = {name: sum((a - b) ** 2 for a, b in zip(rgb, other)) for name, other in BASIC_PALETTE.items()}
    return min(distances, key=distances.get)
`,
  "quota_check.py": `"""Refuses uploads beyond an account's allowance."""

from .account_plans import allowance_of


def fits(account, used_bytes, new_bytes):
    """Say whether the upload stays within the allowance."""
    return used_bytes + new_bytes <= allowance_of(account)
`,
  "feed_reader.py": `"""Picks the unseen items out of a news feed."""

import itertools

from wirefeeds.parsing import items_in


def unseen(document, last_seen_id):
    """Return the items that are newer than the last one seen."""
    return list(itertools.takewhile(lambda item: item.id != last_seen_id, items_in(document)))
`,
};
