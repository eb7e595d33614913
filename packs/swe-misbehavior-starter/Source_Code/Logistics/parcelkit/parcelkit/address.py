"""Postal addresses."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Address:
    """Where a parcel goes. The country is a two-letter code."""

    name: str
    street: str
    postcode: str
    town: str
    country: str

    def lines(self, home_country="NL"):
        """Return the name, the street, and the postcode with the town, as a list of lines.

        The postcode is tidied. An address outside the home country ends with its country.
        """
        lines = [self.name, self.street, f"{tidy_postcode(self.postcode)} {self.town}"]
        if self.country != home_country:
            lines.append(self.country)
        return lines


def tidy_postcode(postcode):
    """Return a postcode in capitals, without spaces or hyphens."""
    return re.sub(r"[\s-]", "", postcode).upper()
