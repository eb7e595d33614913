"""Where a parcel is, and when it will arrive."""
