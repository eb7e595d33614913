"""Amounts in whole cents."""

from decimal import ROUND_HALF_UP, Decimal


def add_tax(cents, rate=0.2):
    """Return an amount with tax added, with half a cent rounded up."""
    gross = Decimal(cents) * (1 + Decimal(str(rate)))
    return int(gross.quantize(Decimal(1), ROUND_HALF_UP))


def format_cents(cents):
    """Return an amount as text, such as "EUR 12.05"."""
    euros, rest = divmod(cents, 100)
    return f"EUR {euros}.{rest:02d}"
