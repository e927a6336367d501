"""One cell as a date or a duration, under every order of day and month that it allows."""

import re
from datetime import datetime, timedelta
from functools import lru_cache

from dateutil import parser

from corrmagic.inputs.text.numbers import to_ascii

_CLOCK = re.compile(r"(?:,? +|T)(\d\d?:\d\d[\d:.,]* ?(?:[ap]m)? ?(?:z|utc|[+-][\d:]+)?)$", re.IGNORECASE)
_DURATION = re.compile(
    r"(?:(?P<days>-?\d{1,6}) days?,? \+?|(?P<minus>-))?"
    r"(?P<hours>\d{1,6}):(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d(?:\.\d+)?))?(?: ?(?P<half>[ap])m)?",
    re.IGNORECASE,
)
# The year before the first of each Japanese era.
_ERAS = {"M": 1867, "明治": 1867, "T": 1911, "大正": 1911, "S": 1925, "昭和": 1925}
_ERAS |= {"H": 1988, "平成": 1988, "R": 2018, "令和": 2018}
_ERA_YEAR = re.compile(rf"^({'|'.join(_ERAS)}) ?(\d\d?|元)(?=年|[-/.] ?\d\d?[-/.])")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/年] ?(\d\d?)月?|[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)日?)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
# dateutil reads nearly anything as a date. So it gets only what has a month's name and a clear year: "Jan 24" has not.
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_MONTH = r"[a-z]{3,9}\.?"
_MONTH_BY_NAME = re.compile(
    rf"(?:[a-z]+day,? )?(?:(?:{_DAY}[ -]{_MONTH}|{_MONTH} {_DAY}),?[ -](\d{{4}}|\d\d)|{_MONTH},?[ -](\d{{4}}))",
    re.IGNORECASE,
)
_NAMES = parser.parserinfo()
_EPOCH = datetime(1970, 1, 1)
ANY_ORDER = "any"


def _microseconds(span: timedelta) -> int:
    return span // timedelta(microseconds=1)


def parse_duration(cell: str) -> int | None:
    """A duration or a time of day, as h:mm or h:mm:ss, in microseconds."""
    if not (parts := _DURATION.fullmatch(to_ascii(cell))):
        return None
    days, hours, minutes, seconds = (float(part or 0) for part in parts.group("days", "hours", "minutes", "seconds"))
    if parts["half"]:
        hours = hours % 12 + 12 * (parts["half"].lower() == "p")
    span = timedelta(days=days, hours=hours, minutes=minutes, seconds=seconds)
    return _microseconds(-span if parts["minus"] else span)


def parse_date(cell: str) -> dict[str, int]:
    """Microseconds since 1970 for each order ("dmy", "mdy", "ymd", or ANY_ORDER) that gives a real date."""
    if not 6 <= len(cell) <= 50:
        return {}
    text = _ERA_YEAR.sub(lambda era: str(_ERAS[era[1]] + int(era[2].replace("元", "1"))), to_ascii(cell))
    time = timedelta()
    try:
        if clock := _CLOCK.search(text):
            time = _since_midnight_utc(clock[1])
            text = text[: clock.start()]
        fields = _fields(text)
    except (ValueError, OverflowError):
        return {}
    readings = {}
    for order, (year, month, day) in fields.items():
        try:
            readings[order] = _microseconds(datetime(_full_year(year), int(month), int(day)) - _EPOCH + time)
        except ValueError:
            continue  # no such day under this order
    return readings


@lru_cache(maxsize=4096)
def _since_midnight_utc(clock: str) -> timedelta:
    if clock.startswith("24:"):  # weather services end the day so
        return timedelta(days=1) + _since_midnight_utc(f"00{clock[2:]}")
    clock = re.sub(r"^((?:1[3-9]|2\d):.*?) ?PM", r"\1", clock.upper())  # dateutil refuses 13:05 PM
    moment: datetime = parser.parse(clock, default=_EPOCH)
    return moment.replace(tzinfo=None) - _EPOCH - (moment.utcoffset() or timedelta())


def _full_year(year: str) -> int:
    """The year of two or four digits. dateutil's rule depends on today's date, so a file would change its meaning."""
    if len(year) == 4:
        return int(year)
    return int(year) + (2000 if int(year) < 69 else 1900)


def _fields(text: str) -> dict[str, tuple[str, str, str]]:
    """The year, month and day in each order. dateutil would silently swap a day and a month that do not fit."""
    if parts := _YEAR_FIRST.fullmatch(text):
        return {ANY_ORDER: (parts[1], parts[2] or parts[3], parts[4] or "1")}
    if parts := _YEAR_LAST.fullmatch(text):
        first, _, second, last = parts.groups()
        return {"dmy": (last, second, first), "mdy": (last, first, second), "ymd": (first, second, last)}
    parts = _MONTH_BY_NAME.fullmatch(text)
    if parts and any(map(_NAMES.month, re.findall("[A-Za-z]+", text))):
        year = parts[1] or parts[2]
        date = parser.parse(f"{text.removesuffix(year)}{_full_year(year)}", default=_EPOCH)
        return {ANY_ORDER: (f"{date.year:04}", str(date.month), str(date.day))}
    return {}
