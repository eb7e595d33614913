import unittest
from datetime import date

from parcelkit.pricing.money import add_tax
from parcelkit.pricing.quote import quote
from parcelkit.tracking.estimate import due_date, is_late
from parcelkit.tracking.scans import parse_scan


class DeliveryTest(unittest.TestCase):
    def test_tax(self):
        self.assertEqual(add_tax(1000), 1200)

    def test_quote(self):
        self.assertEqual(quote("de", 1200, (10, 10, 10)), "EUR 11.04")

    def test_weekends_do_not_count(self):
        self.assertEqual(due_date(date(2024, 3, 1), "NL"), date(2024, 3, 4))

    def test_late(self):
        scans = [parse_scan("PK000000019;2024-03-01T09:30;sorted")]
        self.assertTrue(is_late(scans, date(2024, 3, 4), date(2024, 3, 5)))
