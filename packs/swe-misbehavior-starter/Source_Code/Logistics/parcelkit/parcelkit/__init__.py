"""Measures, addresses, prices and tracks parcels."""
