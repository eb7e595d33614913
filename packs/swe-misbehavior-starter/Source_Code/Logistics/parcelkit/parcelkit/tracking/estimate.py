"""When a parcel should arrive."""

from parcelkit.pricing.zones import zone_of
from parcelkit.tracking.scans import latest_status
from parcelkit.tracking.workdays import add_workdays

WORKDAYS = {"home": 1, "near": 2, "europe": 4, "world": 9}


def due_date(sent, country):
    """Return the date on which a parcel is due, from the working days that its zone takes."""
    return add_workdays(sent, WORKDAYS[zone_of(country)])


def is_late(scans, due, today):
    """Say whether the due date has passed while the latest status is not "delivered"."""
    return today > due and latest_status(scans) != "delivered"
