import sys
import unittest


def setUpModule():
    print("module up")


def tearDownModule():
    print("module down")


class Messages(unittest.TestCase):
    def test_every_assertion(self):
        long = list(range(40))
        for name, *args in [
            ("Equal", 1, 2, "why"),
            ("Equal", "a\nbcd efg\n", "a\nbcd efh\nz"),
            ("Equal", "hello world", "hello wurld"),
            ("Equal", "x" * 100 + "a", "x" * 100 + "b"),
            ("Equal", "x" * 50 + "a" * 70, "x" * 50 + "b" * 70),
            ("Equal", [1, 2, 3], [1, 5]),
            ("Equal", long, long[:20] + [0] + long[20:]),
            ("Equal", list(range(300)), []),
            ("Equal", (1,), (1, 2)),
            ("Equal", {1: 2}, {1: 3}),
            ("Equal", {1, 2}, {2, 3}),
            ("SequenceEqual", [1], 1),
            ("ListEqual", [1], (1,)),
            ("NotEqual", 1, 1.0),
            ("AlmostEqual", 1.0, 1.1),
            ("AlmostEqual", 1.0, 1.5, None, None, 0.1),
            ("NotAlmostEqual", 1.0, 1.01, 1),
            ("CountEqual", "aab", "abc"),
            ("CountEqual", [[1], [1]], [[2], [1]]),
            ("True", []),
            ("False", "{}"),
            ("In", 1, []),
            ("NotIn", 1, [1]),
            ("Is", 1, None),
            ("IsNot", None, None),
            ("IsNone", 0),
            ("IsNotNone", None),
            ("IsInstance", 1, (str, list)),
            ("NotIsInstance", 1, int),
            ("Less", 2, 1),
            ("GreaterEqual", 1, 2),
            ("Regex", "abc", "^b"),
            ("NotRegex", "abc", "b."),
            ("Raises", ValueError, int, "1"),
            ("RaisesRegex", ValueError, "other", int, "x"),
            ("Warns", UserWarning, int),
        ]:
            with self.assertRaises(AssertionError) as caught:
                getattr(self, "assert" + name)(*args)
            print(caught.exception)


class Outcomes(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.addClassCleanup(print, "class cleanup")

    def setUp(self):
        self.addCleanup(print, "cleanup", self.id())

    def test_error(self):
        """Has a docstring."""
        print("before the error")
        {}["key"]

    def test_failure(self):
        self.assertEqual([1, 2], [1, 3])

    def test_not_raised(self):
        with self.assertRaises(KeyError, msg="custom"):
            pass

    def test_subtests(self):
        for number in range(3):
            with self.subTest(number=number), self.subTest("inner"):
                self.assertTrue(1 / number < 1)

    @unittest.skip("not today")
    def test_skipped(self):
        pass

    @unittest.expectedFailure
    def test_expected(self):
        self.fail()

    @unittest.expectedFailure
    def test_unexpected(self):
        self.assertEquals(1, 1)


class BrokenFixture(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        raise RuntimeError("fixture")

    def test_never(self):
        pass


def outcomes():
    return unittest.defaultTestLoader.loadTestsFromTestCase(Outcomes)


print(unittest.TextTestRunner(verbosity=2).run(outcomes()))
print(unittest.TextTestRunner(buffer=True, failfast=True).run(outcomes()))
unittest.main(argv=["main", "-q", "Outcomes.test_skipped"], exit=False)
sys.stdout.flush()
unittest.main()
