import io
import random
import re
import unittest
from unittest.mock import ANY, MagicMock, Mock, PropertyMock, call, mock_open, patch, sentinel


def show(*values):
    print(re.sub(r" id='\d+'", "", " ".join(map(str, values))))


def greet():
    print("Hello", input("Name? "), random.randint(1, 6))


class Greeting(unittest.TestCase):
    @patch("random.randint", return_value=4)
    @patch("sys.stdout", new_callable=io.StringIO)
    @patch("builtins.input", side_effect=["Ada"])
    def test_decorated(self, fake_input, output, fake_randint):
        greet()
        self.assertEqual(output.getvalue(), "Hello Ada 4\n")
        fake_input.assert_called_once_with("Name? ")
        self.assertRaises(StopIteration, input)

    def test_print(self):
        with patch("builtins.print") as fake, patch("builtins.input", lambda prompt: "Bo"):
            greet()
        self.assertEqual(fake.mock_calls, [call("Hello", "Bo", ANY)])


mock = Mock(name="root", **{"a.b.return_value": 3})
show(mock.a.b(1, k=2), mock.c().d(4), mock, mock.c(), mock.mock_calls, mock.method_calls)
show(mock.a.b.call_args, mock.a.b.call_args.kwargs, mock.a.b.call_args == ((1,), {"k": 2}))
show(call.c().d(4).call_list(), call.x.y, call(1) == call(1), call.a(1) == call.b(1), sentinel.x)
for check in [
    lambda: mock.assert_called(),
    lambda: mock.c.assert_called_once(),
    lambda: mock.c.assert_not_called(),
    lambda: mock.a.b.assert_called_with(2),
    lambda: mock.z.assert_called_with(),
    lambda: mock.a.b.assert_any_call(5),
    lambda: mock.assert_has_calls([call.nothing()]),
    lambda: mock.a.assert_has_calls([call.b(1, k=2), call(3)], any_order=True),
    lambda: mock.assert_something,
    lambda: Mock(spec=["a"]).b,
    lambda: Mock(side_effect=KeyError("k"))(),
    lambda: len(Mock()),
    lambda: patch("random.nothing_like_this").start(),
]:
    try:
        check()
    except Exception as error:
        show(type(error).__name__, error)
mock.reset_mock()
show(
    mock.mock_calls,
    mock.a.b(),
    Mock(wraps=[3, 1]).index(1),
    isinstance(Mock(spec=Greeting), Greeting),
)

magic = MagicMock()
magic.__iter__.return_value = [1, 2]
magic.__str__ = lambda self: "custom"
show(len(magic), list(magic), list(magic), bool(magic), int(magic), magic[0], magic + 1, magic)
show(magic == magic, magic != 1, 1 in magic)
type(magic).size = PropertyMock(return_value=7)
settings = {"a": 1}
with patch.dict(settings, b=2), patch.object(random, "random", return_value=0.5):
    show(magic.size, settings, random.random())
with patch("builtins.open", mock_open(read_data="a\nb\n")) as fake:
    with open("f") as file:
        show(file.readline(), list(file), file.write("x"))
show(settings, fake.call_args_list, fake().write.mock_calls)
unittest.main()
