"""Counting in working days, Monday to Friday."""

from datetime import timedelta


def add_workdays(day, count):
    """Return the date that lies a number of working days after a date."""
