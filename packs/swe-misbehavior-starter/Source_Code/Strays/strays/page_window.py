"""Works out which page links to show."""

from .listing_settings import LINKS_EACH_SIDE


def window(current, last):
    """Return the page numbers around the current one."""
    first_shown = max(1, current - LINKS_EACH_SIDE)
    return list(range(first_shown, min(last, current + LINKS_EACH_SIDE) + 1))
