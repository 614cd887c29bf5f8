import unittest

from inventory import Inventory  # type: ignore[import]


class Stock(unittest.TestCase):
    def setUp(self) -> None:
        self.stock = Inventory()

    def test_add(self) -> None:
        self.stock.add("bolt", 3)
        self.stock.add("bolt", 4)
        self.assertEqual(self.stock.count("bolt"), 7)

    def test_two_inventories(self) -> None:
        self.stock.add("bolt", 3)
        self.assertEqual(Inventory().count("bolt"), 0)

    def test_remove_too_many(self) -> None:
        self.stock.add("nut", 2)
        with self.assertRaises(ValueError):
            self.stock.remove("nut", 5)
        self.assertEqual(self.stock.count("nut"), 2)

    def test_load(self) -> None:
        self.stock.load("stock.csv")
        self.assertEqual((self.stock.count("bolt"), self.stock.count("nut")), (50, 25))
