"""Countries grouped by how far away they are."""

ZONES = {
    "home": {"NL"},
    "near": {"BE", "DE", "LU"},
    "europe": {"AT", "DK", "ES", "FR", "IT", "PL", "SE"},
}


def zone_of(country):
    """Return the zone of a country code in any case, or "world" if it is in none."""
    for zone, countries in ZONES.items():
        if country.upper() in countries:
            return zone
    return "world"
