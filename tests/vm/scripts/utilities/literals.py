"""ast.literal_eval."""

import ast
import random

TEXTS = r"""
1;-1;+2.5;1_0;0x1e+2j;1e+3;1.e2;.5;-1-2j;1j;...;None;();(1);(1,);1,;1, 2;[];[1,];{};set();{1: 2,}
{8, 0, 16, 'a'};{1: {2: [3, (4, 5)]}, 'k': None};'a' "b";b'\x00' rb'\n';'''it's''';"\"";'#' # c
 [1];{[1]};{[]: 1};name;[1;1 2;'a;;é;[True, False];'';"" '';u'é';007
""".strip().replace("\n", ";").split(";")  # fmt: skip
for text in [*TEXTS, "[1,\n 2]\n", "\n\nname", "1\n2", "1 \\\n, 2", 5]:
    try:
        print(repr(ast.literal_eval(text)))
    except Exception as error:
        print(type(error).__name__, error)


def value(depth):
    if depth == 0:
        text = "".join(random.choices("a'\"\\\n#,[é", k=3))
        number = random.uniform(-9, 9) * 10.0 ** random.randint(-30, 30)
        return random.choice([text, text.encode(), number, random.randint(-99, 2**70), None])
    items = [value(random.randrange(depth)) for _ in range(random.randrange(4))]
    return random.choice([items, tuple(items), dict(enumerate(items))])


random.seed(1)
for _ in range(60):
    print(ast.literal_eval(repr(value(3))))
