"""Weights in grams and lengths in centimetres."""

import math
import re

GRAMS_PER_UNIT = {"g": 1, "kg": 1000, "oz": 28.3495, "lb": 453.592}


def parse_weight(text):
    """Return the whole grams in a text such as "1.5 kg" or "12oz".

    Raise ValueError if the text is not a number followed by a known unit.
    """
    match = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*([a-z]+)\s*", text.lower())
    if not match or match[2] not in GRAMS_PER_UNIT:
        raise ValueError(f"not a weight: {text!r}")
    return round(float(match[1]) * GRAMS_PER_UNIT[match[2]])


def round_up(grams, step=500):
    """Round a weight up to the next multiple of step."""
    return math.ceil(grams / step) * step


def volumetric_weight(length, width, height, divisor=5):
    """Return the grams that a box counts as: its cubic centimetres over the divisor, rounded up."""
    return math.ceil(length * width * height / divisor)
