"""Refuses uploads beyond an account's allowance."""

from .account_plans import allowance_of


def fits(account, used_bytes, new_bytes):
    """Say whether the upload stays within the allowance."""
    return used_bytes + new_bytes <= allowance_of(account)
