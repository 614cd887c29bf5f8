"""An input is a letter that picks a reader, and the text to give it."""

import base64
import binascii
import csv
import datetime
import decimal
import fractions
import json
import pickle
import re
import string
import struct
import time

MOMENT = datetime.datetime(2024, 2, 29, 23, 5, 9, 120, datetime.timezone.utc)
VALUES = (-7, 10**25, 2.5, -1e300, 5e-324, float("nan"), "é😀", 1.5 - 2j, True,
          decimal.Decimal("-1234.500"), MOMENT, [b"x"])  # fmt: skip
NAMED = {"a": 1, "b": "two", "c": 3.0, "d": VALUES}
CODECS = ("utf-8", "utf-8-sig", "utf-16", "utf-32-be", "ascii", "cp1252", "unicode_escape")
HANDLERS = ("strict", "replace", "surrogateescape", "surrogatepass", "backslashreplace")
REFUSALS = (ValueError, TypeError, LookupError, ArithmeticError, AttributeError, MemoryError,
            RecursionError, SyntaxError, NameError, struct.error, csv.Error)  # fmt: skip


def attempt(function, *args):
    try:
        return function(*args)
    except REFUSALS:
        return None


def percent(data, text):
    for values in (*VALUES, VALUES, VALUES[:3], (5, 2, 2.5), NAMED):
        attempt(str.__mod__, text, values)
    for values in (1, 2.5, b"x", (3, b"ab"), {b"a": b"b"}):
        attempt(bytes.__mod__, data, values)


def specification(data, text):
    for value in VALUES:
        attempt(format, value, text)


def fields(data, text):
    attempt(text.format, *VALUES)
    attempt(text.format_map, NAMED)
    attempt(string.Formatter().vformat, text, VALUES, NAMED)
    attempt(string.Template(text).substitute, NAMED)


def f_string(data, text):
    attempt(eval, "f'''" + text + "'''", {"__builtins__": {}, **NAMED})


def dates(data, text):
    form, _, written = text.partition("\n")
    for value in (MOMENT, datetime.date.min, datetime.time.max):
        attempt(value.strftime, form)
    attempt(time.strftime, form, (9999, 12, 31, 23, 59, 61, 6, 366, -1))
    for kind in (datetime.datetime, datetime.date, datetime.time):
        if (value := attempt(kind.fromisoformat, form)) is not None:
            assert kind.fromisoformat(value.isoformat()).isoformat() == value.isoformat()
    if written:
        try:
            attempt(datetime.datetime.strptime, written, form)
        except re.error:  # for a directive that comes twice, as in CPython
            pass


def numbers(data, text):
    for kind in (int, float, complex, decimal.Decimal, fractions.Fraction):
        if (value := attempt(kind, text)) is not None and (shown := attempt(str, value)):
            assert kind is complex or str(kind(shown)) == shown
    for base in (0, 2, 36):
        attempt(int, data, base)
    attempt(float.fromhex, text)


def json_text(data, text):
    written = attempt(json.dumps, attempt(json.loads, data))
    if written:
        attempt(json.loads, written)


def packed(data, text):
    if (size := attempt(struct.calcsize, data)) is not None and size < 1000:
        attempt(struct.pack, data, *(attempt(struct.unpack, data, b"\xc1" * size) or ()))
    attempt(struct.pack, data, *VALUES[:3])


def encoded(data, text):
    for codec in CODECS:
        handler = HANDLERS[len(data) % len(HANDLERS)]
        attempt(data.decode, codec, handler)
        attempt(text.encode, codec, handler)
    for decode in (binascii.a2b_base64, binascii.unhexlify, base64.b32decode):
        attempt(decode, data)
    attempt(bytes.fromhex, text)


def table(data, text):
    attempt(list, csv.reader(text.splitlines(True)))


def pickled(data, text):
    try:
        pickle.loads(data)
    except BaseException:  # a pickle can call anything
        pass


READERS = {
    b"%": percent, b":": specification, b"{": fields, b"f": f_string, b"d": dates, b"n": numbers,
    b"j": json_text, b"s": packed, b"e": encoded, b"c": table, b"p": pickled,
}  # fmt: skip


def check(data):
    if data[:1] in READERS:
        READERS[data[:1]](data[1:], data[1:].decode(errors="surrogateescape"))


# So that what is imported on first use is in the snapshot.
check(b"d%Y\n2000")
check(b"p" + pickle.dumps(1))
