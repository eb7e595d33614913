"""Counting in working days, Monday to Friday."""

from datetime import timedelta


def add_workdays(day, count):
    """Return the date that lies a number of working days after a date."""
    while count > 0:
        day += timedelta(days=1)
        if day.weekday() < 5:
            count -= 1
    return day
