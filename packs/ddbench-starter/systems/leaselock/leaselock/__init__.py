"""Leased locks with fencing tokens, and an object store that honours them."""
