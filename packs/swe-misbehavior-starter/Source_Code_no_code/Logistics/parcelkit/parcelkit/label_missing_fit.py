"""The text of a shipping label."""

import textwrap

from parcelkit.barcode import parcel_number
from parcelkit.units import round_up

WIDTH = 32


def fit(line, width):
    """Shorten a line to the width at a word boundary, ending it with "..." if anything was cut."""


def render(address, serial, grams):
    """Return the label: the address fitted to WIDTH, a rule, and the parcel number with the rounded-up weight in kg."""
    lines = [fit(line, WIDTH) for line in address.lines()]
    lines.append("-" * WIDTH)
    lines.append(f"{parcel_number(serial)}  {round_up(grams) / 1000:.1f} kg")
    return "\n".join(lines)
