import unittest

from parcelkit.address import Address, tidy_postcode
from parcelkit.barcode import check_digit, is_valid
from parcelkit.label import render
from parcelkit.units import parse_weight


class ParcelTest(unittest.TestCase):
    def test_weights(self):
        self.assertEqual(parse_weight("1.5 kg"), 1500)
        self.assertRaises(ValueError, parse_weight, "heavy")

    def test_postcodes(self):
        self.assertEqual(tidy_postcode("1234 ab"), "1234AB")

    def test_parcel_numbers(self):
        self.assertEqual(check_digit("00000001"), 9)
        self.assertTrue(is_valid("PK000000019"))
        self.assertFalse(is_valid("PK000000018"))

    def test_label(self):
        address = Address("Goods In", "1 Quay Street", "1234 ab", "Harbourtown", "BE")
        self.assertEqual(render(address, 1, 1200).splitlines()[-1], "PK000000019  1.5 kg")
