"""Random dates, times and durations: arithmetic, text in both directions, and calendars."""

import calendar
import time
from datetime import date, datetime, timedelta, timezone
import random
import sys

# Optional arguments: a seed, and how many times longer to run.
SEED, SCALE = map(int, sys.argv[1:] or (1, 1))
rng = random.Random(SEED)


def attempt(function, *args):
    try:
        return function(*args)
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def duration():
    scale = rng.choice((1, 1000, 10**7))
    amounts = [rng.choice((0, rng.randint(-9, 9), rng.uniform(-9, 9), 0.5)) for _ in range(7)]
    return timedelta(*[amount * scale for amount in amounts])


def moment():
    year = rng.choice((rng.randint(2, 9998), rng.randint(1965, 2040)))
    day = date(year, 1, 1) + timedelta(rng.choice((rng.randint(-4, 4), rng.randrange(365))))
    offset = timedelta(minutes=rng.randint(-9, 9) * 90, seconds=rng.choice((0, 0, 0, 7, 0.5)))
    zone = rng.choice((None, None, timezone.utc, timezone(offset), timezone(offset, "A%Z")))
    clock = rng.randrange(24), rng.randrange(60), rng.choice((0, 59)), rng.choice((0, 1200))
    return datetime(*day.timetuple()[:3], *clock, zone, fold=rng.randrange(2))


EVERYTHING = " ".join("%" + letter for letter in "aAbBcCdDeFfgGhHIjklmMnpPrRStTuUVwWxXyYzZ%qé")
FORMATS = ("%Y-%m-%d %H:%M:%S.%f", "%d %b %y %I%p", "%c", "%x %X%z", "%Y %j", "%G %V %u", "%m%d")
FORMATS += ("%Y %U %a", "%Y %W %w", "%A, %B %d (%Z)", "%Y %V", "%G", "%H%M", "%Q", "%")
for _ in range(80 * SCALE):
    a, b, step, other = moment(), moment(), duration(), duration()
    factor = rng.choice((0, 2, -3, 0.1, 1e9))
    print(repr(step), step, hash(step), step.total_seconds(), attempt(divmod, step, other), -step)
    for method in step.__mul__, step.__truediv__, step.__floordiv__, step.__mod__, step.__sub__:
        print(attempt(method, factor), attempt(method, other))
    for x, y in (a, b), (a.date(), b.date()), (a.timetz(), b.timetz()), (a.date(), b):
        print(repr(x), x, hash(x), x == y, attempt(lambda: x < y), attempt(lambda: x - y))
        print(attempt(lambda: step + x), attempt(lambda: x - step), x.__reduce_ex__(4))
        print(repr(x.fromisoformat(x.isoformat())), x.strftime(EVERYTHING), f"{x:%-d %_m %0e}")
    print(a.timetuple(), a.utctimetuple(), a.isocalendar(), a.ctime(), a.toordinal(), a.timestamp())
    print(repr(a.astimezone(b.tzinfo)), datetime.fromtimestamp(a.timestamp(), b.tzinfo))
    print(date.fromisocalendar(*a.isocalendar()), datetime.combine(a, b.timetz()), a.tzname())
    fields = time.gmtime(a.timestamp())
    print(time.strftime(EVERYTHING, fields), time.asctime(fields), time.mktime(fields))
    pattern = rng.choice(FORMATS)
    text = rng.choice((a, b)).strftime(rng.choice((pattern, pattern, pattern, rng.choice(FORMATS))))
    print(
        text, repr(attempt(datetime.strptime, text, pattern)), attempt(time.strptime, text, pattern)
    )
    print(
        calendar.monthrange(a.year, a.month), calendar.timegm(fields), calendar.leapdays(1, a.year)
    )

for first in 0, 6:
    text = calendar.TextCalendar(first)
    print(
        text.formatmonth(2024, 2, 4, 2), text.formatyear(1999, 2, 1 + first % 4, 3, 3 + first // 3)
    )
    print(list(text.itermonthdays4(2023, 1 + first)), text.monthdatescalendar(2021, 12))
print(calendar.HTMLCalendar(2).formatyearpage(2020, 5), calendar.weekheader(9))
print(calendar.month_name[:], list(calendar.day_abbr), attempt(calendar.monthrange, 2000, 13))
calendar.prmonth(2015, 2)
calendar.prcal(2015)
