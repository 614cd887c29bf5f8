"""datetime and time: subclasses, zones that change, and the wording of mistakes."""

import copy
import time as clock
from datetime import *


def show(expressions):
    for source in expressions.strip().splitlines():
        try:
            print(source, "->", repr(eval(source)))
        except Exception as error:
            print(source, "raises", type(error).__name__, error)


class Summer(tzinfo):
    def utcoffset(self, moment):
        return timedelta(hours=1) + self.dst(moment)

    def dst(self, moment):
        return timedelta(hours=bool(moment and 3 < moment.month + moment.fold < 11))

    def tzname(self, moment):
        return "S" if self.dst(moment) else "W"

    def __repr__(self):
        return "Summer()"


class Broken(tzinfo):
    def utcoffset(self, moment):
        return 60

    def dst(self, moment):
        return timedelta(1)


class Day(date):
    pass


class Instant(datetime):
    pass


noon = datetime(2020, 6, 1, 12, tzinfo=UTC)
march = datetime(2020, 3, 1, tzinfo=Summer())
show("""
date.min, date.max, date.resolution, time.max, datetime.min, timedelta.min, timedelta.max, UTC
timezone.min, timezone(timedelta(0)) is UTC, str(timezone.max), MINYEAR, MAXYEAR
date()
date(2020, 1, 1, 1)
date(2020, 1, week=1)
date(2020, 1, 1.0)
date("2020", 1, 1)
date(0, 1, 1)
date(2**40, 1, 1)
date(2020, 13, 1)
date(2021, 2, 29)
datetime(2020, 1, 1, 24)
datetime(2020, 1, 1, x=1)
datetime(2020, 1, 1, year=1)
time(1, 60)
time(1, 2, 60)
time(1, 2, 3, -1)
time(fold=2)
time(tzinfo=1)
time(1, 2, 3, 4, None, 0)
timedelta("1")
timedelta(months=1)
timedelta(10**9)
timedelta(10**10)
timedelta(float("nan"))
timedelta(microseconds=0.5), timedelta(microseconds=1.5), timedelta(microseconds=-2.5)
-timedelta.max
date.max + timedelta(1)
date.min + 1
date.min < 1
noon.year.month
noon.nothing
setattr(noon, "year", 1)
setattr(timedelta(), "days", 1)
noon.replace(day=31)
noon.replace(days=1)
noon.replace(1999, tzinfo=None, fold=1), noon.isoformat("_", "minutes"), format(noon)
noon.isoformat(timespec="days")
noon.isoformat("ab")
noon.strftime(1)
noon.strftime()
datetime.strptime(1, "")
datetime.combine(1, 2)
date.fromordinal(0)
date.fromordinal(10**7)
date.fromisocalendar(2021, 53, 1)
date.fromisocalendar(2020, 53, 8)
date.fromisoformat("2020-1-1")
date.fromisoformat("2020-13-01")
date.fromisoformat(1)
date.fromisoformat("20200304"), date.fromisoformat("2020-W53-7"), date.fromisoformat("2020W01")
datetime.fromisoformat("2020-01-02é03:04Z"), time.fromisoformat("T030405,1234567-0130")
datetime.fromisoformat("2020-01-02 3:04")
datetime.fromisoformat("2020-01-02 03:04 pm")
datetime.fromisoformat("2020-01-02 25:04")
datetime.fromtimestamp(1e18)
datetime.fromtimestamp(1e30)
datetime.fromtimestamp(1e12)
datetime.fromtimestamp("1")
datetime.utcfromtimestamp(-0.0000005), datetime.fromtimestamp(1.9999995), date.fromtimestamp(-0.5)
timezone(1)
timezone(timedelta(1))
UTC.utcoffset(1)
tzinfo().dst(None)
noon.astimezone(Summer()), noon.astimezone(Summer()).strftime("%Z %z"), march.timetuple()
march == march.astimezone(UTC), march <= march.astimezone(UTC)
hash(march) == hash(march.replace(fold=1))
noon.replace(tzinfo=Broken()).utcoffset()
noon.replace(tzinfo=Broken()).dst()
Day(2020, 1, 1) + timedelta(1), Day.fromordinal(5), Day(2020, 1, 1).replace(day=3)
Instant.fromtimestamp(0, UTC), Instant.strptime("5", "%d") - timedelta(1), datetime.fromordinal(9)
copy.deepcopy([noon, noon.date(), time(1, fold=1), timedelta(1)])
copy.deepcopy([march, Day(1, 2, 3), clock.gmtime(0)])
abs(datetime.now() - datetime.now(UTC).replace(tzinfo=None)).days, date.today() > date.min
clock.gmtime(0).tm_zone, clock.localtime(0).tm_zone, clock.ctime(86400.5), clock.tzname
clock.mktime((2020, 14, 0, 25, 0, 0, 0, 0, -1)), clock.asctime((2020, 0, 0, 0, 0, 0, 0, 0, 0))
clock.struct_time(range(11)).tm_gmtoff, clock.get_clock_info("time"), clock.sleep(0)
clock.struct_time((1, 2))
clock.strftime("%Y", [])
clock.strftime("%Y", (1,))
clock.strftime("%Y", (2020, 13, 1, 0, 0, 0, 0, 1, 0))
clock.strftime()
clock.sleep(-1)
clock.sleep("1")
clock.time(1)
clock.monotonic() <= clock.monotonic(), type(clock.time_ns()), type(clock.process_time())
""")
