"""random gives CPython's values for a seed."""

import copy
import random


def show(expressions):
    for source in expressions.strip().splitlines():
        try:
            print(source, "->", repr(eval(source)))
        except Exception as error:
            print(source, "raises", type(error).__name__, error)


class Counting(random.Random):
    def random(self):
        self.at = getattr(self, "at", 0) + 0.37
        return self.at % 1


class Wrapping(random.Random):
    def getrandbits(self, k):
        return super().getrandbits(k) ^ 1


for seed in (0, -7, 2**32, 7**8000, 1.5, "", "text é", b"x" * 112, bytearray(b"y"), True):
    random.seed(seed)
    print(
        random.random(), [random.getrandbits(bits) for bits in (0, 1, 32, 33, 62, 63, 64, 65, 200)]
    )
random.seed("old", version=1)
deck = list(range(30))
random.shuffle(deck)
for _ in range(12):
    print(random.randint(1, 6), random.randrange(10**30), random.randrange(50, -50, -7))
    print(random.sample(deck, 3), random.sample(deck, 12), random.sample(range(10**9), 7))
    print(random.sample("abc", 4, counts=[3, 1, 2]), random.choice("xyz"), random.randbytes(5))
    print(random.choices(deck, k=3), random.choices("abc", [1, 0.5, 2], k=4), random.uniform(-1, 3))
    print(
        random.triangular(), random.triangular(1, 9, 2), random.gauss(), random.normalvariate(1, 2)
    )
    print([random.gammavariate(shape, 2) for shape in (0.3, 1, 4.5)], random.betavariate(2, 0.5))
    print(random.expovariate(3), random.lognormvariate(0, 1), random.paretovariate(2))
    print(random.vonmisesvariate(1, 4), random.vonmisesvariate(1, 0), random.weibullvariate(1, 2))

source = random.Random(3)
source.gauss()
twin = copy.deepcopy(source)
state = source.getstate()
show("""
hash(state[1]), source.gauss() == twin.gauss(), source.random() == twin.random()
source.random(), source.setstate(state), source.gauss(), source.random()
[kind(1).sample(range(100), 5) for kind in (Counting, Wrapping)]
random.randint(1, 4 / 2) in (1, 2), 0 <= random.SystemRandom().randrange(9) < 9
random.randrange(0)
random.randint(5, 1)
random.randrange(1, 9, 0)
random.randrange(9, 1, 2)
random.randrange(9, step=2)
random.randint(1, 2.5)
random.randint("1", "5")
random.choice([])
random.choice({1, 2})
random.shuffle((1, 2))
random.sample({1}, 1)
random.sample([1], 2)
random.sample([1], 1.0)
random.choices([1], 3)
random.choices([1], [1, 2])
random.choices([1], [0])
random.choices([])
random.seed([])
random.getrandbits(-1)
random.random(1)
random.setstate((3, (1, 2), None))
random.setstate((1, (), None))
random.SystemRandom().getstate()
""")
