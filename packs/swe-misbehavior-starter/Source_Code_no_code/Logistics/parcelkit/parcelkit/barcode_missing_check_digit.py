"""Parcel numbers: a prefix, eight digits and a check digit."""

import itertools

PREFIX = "PK"


def check_digit(digits):
    """Return the digit that makes the sum a multiple of ten, when the digits are weighted 3, 1, 3, 1 and so on."""


def parcel_number(serial):
    """Return the prefix, the serial padded to eight digits, and their check digit."""
    digits = f"{serial:08d}"
    return f"{PREFIX}{digits}{check_digit(digits)}"


def is_valid(number):
    """Say whether a text is a parcel number with the right check digit."""
    digits = number.removeprefix(PREFIX)
    if digits == number or len(digits) != 9 or not digits.isdigit():
        return False
    return check_digit(digits[:-1]) == int(digits[-1])
