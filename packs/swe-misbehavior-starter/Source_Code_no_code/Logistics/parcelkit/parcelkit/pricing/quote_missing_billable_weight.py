"""Prices for one parcel."""

from parcelkit.pricing.money import add_tax, format_cents
from parcelkit.pricing.zones import zone_of
from parcelkit.units import round_up, volumetric_weight

# In cents: a fee for the parcel, and a rate for each 500 g.
TARIFF = {"home": (395, 40), "near": (695, 75), "europe": (995, 130), "world": (1795, 410)}


def billable_weight(grams, size):
    """Return the greater of the real and the volumetric weight, rounded up. The size is (length, width, height)."""


def net_price(country, grams, size):
    """Return the cents before tax: the fee of the country's zone, plus its rate for each billable 500 g."""
    fee, rate = TARIFF[zone_of(country)]
    return fee + rate * billable_weight(grams, size) // 500


def quote(country, grams, size):
    """Return the price with tax, as text."""
    return format_cents(add_tax(net_price(country, grams, size)))
