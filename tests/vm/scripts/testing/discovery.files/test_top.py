import logging
import unittest


class Logs(unittest.TestCase):
    def test_found(self):
        with self.assertLogs("a", "DEBUG") as caught:
            logging.getLogger("a.b").debug("x %d", 1)
        print(caught.output, caught.records[0].getMessage(), logging.getLogger("a"))

    def test_missing(self):
        with self.assertRaises(AssertionError) as caught, self.assertLogs():
            logging.debug("too low")
        print(caught.exception)

    def test_unexpected(self):
        with self.assertRaises(AssertionError) as caught, self.assertNoLogs(level=logging.ERROR):
            logging.error("y")
        print(caught.exception)
