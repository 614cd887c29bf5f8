import unittest


class Case(unittest.TestCase):
    def test_it(self):
        self.assertEqual(__name__, "check_it")
