"""The %, str.format and string.Formatter on seeded templates. An argument sets the rounds."""

import string
import random
import sys

rng = random.Random(7)
ROUNDS = int(sys.argv[1]) if len(sys.argv) > 1 else 500


def show(function, *args, **keywords):
    try:
        result = function(*args, **keywords)
    except Exception as error:
        result = type(error).__name__, str(error)
    print(ascii((getattr(function, "__name__", ""), args, keywords, result)))


def text(pieces, most):
    return "".join(rng.choice(pieces) for _ in range(rng.randrange(most + 1)))


VALUES = [0, 7, -42, 10**20, True, 2.5, -0.0, 1e100, "", "é", "text", b"b", None, (1,), [1, 2]]
PERCENT = [*"%%%%%-+ #0.*l5sdrxXoefgcabiz ", "(k)", "(", "12", "%s", "%d", "%5.2"]
BRACES = [*"{{}}!:[].01rsk<^=5é ", "{}", "{0}", "{k}", "{:", "{0.real}", "{k[0]}", "!r"]

for _ in range(ROUNDS):
    values = tuple(rng.choice(VALUES) for _ in range(rng.randrange(4)))
    operand = rng.choice([values, values, rng.choice(VALUES), {"k": 1.5, b"k": 3}])
    template = text(PERCENT, 5).replace("*", "*" * (10**20 not in values and operand != 10**20))
    show(str.__mod__, template, operand)
    show(bytes.__mod__, template.encode(), operand)
    template = text(BRACES, 5)
    if 10**20 not in values:
        show(str.format, template, *values, k="key")
        show(string.Formatter().format, template, *values, k="key")
    show(str.format_map, template, {"k": [3]})
    show(format, "wörd", text("<>^=*+ #z0,_.26s", 4))
    template = text(["$", "$$", "$k", "${k}", "${", "}", "$z", "\n", " ", "é"], 5)
    show(string.Template(template).substitute, {"k": 1})
    show(string.Template(template).safe_substitute, k=2)
    print(string.Template(template).is_valid(), string.Template(template).get_identifiers())
