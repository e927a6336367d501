"""One cell as a date or a duration, under every order of day and month that it allows."""

import re
from datetime import datetime, timedelta

from corrmagic.inputs.text.numbers import to_ascii

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    spelling: number for number, name in enumerate(_MONTHS.split(), 1) for spelling in (name, name[:3], name[:4])
}
_CLOCK = re.compile(
    r"(?:,? +|T)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?([ap]m)? ?(?:z|utc|([+-])(\d\d):?(\d\d)?)?$",
    re.IGNORECASE,
)
_DURATION = re.compile(r"(?:(\d{1,6}) days?,? )?(\d{1,6}):([0-5]\d):([0-5]\d(?:\.\d+)?)")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/年] ?(\d\d?)月?|[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)日?)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_NAMED = re.compile(
    r"(?:[a-z]+day,? )?(?:(\d\d?)(?:st|nd|rd|th|\.)?[ -])?([a-z]{3,9})\.?"
    r"(?: (\d\d?)(?:st|nd|rd|th)?)?,?[ -](\d{4}|\d\d)"
)
_EPOCH = datetime(1970, 1, 1)
ANY_ORDER = "any"


def _microseconds(span: timedelta) -> int:
    return span // timedelta(microseconds=1)


def parse_duration(cell: str) -> int | None:
    """h:mm:ss in microseconds."""
    if not (parts := _DURATION.fullmatch(to_ascii(cell))):
        return None
    days, hours, minutes, seconds = (float(part or 0) for part in parts.groups())
    return _microseconds(timedelta(days=days, hours=hours, minutes=minutes, seconds=seconds))


def parse_date(cell: str) -> dict[str, int]:
    """Microseconds since 1970 for each order ("dmy", "mdy", "ymd", or ANY_ORDER) that gives a real date."""
    if not 6 <= len(cell) <= 50:
        return {}
    text, time = to_ascii(cell), timedelta()
    if clock := _CLOCK.search(text):
        hour, minute, second, half, sign, zone_hours, zone_minutes = clock.groups()
        hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour)
        time = timedelta(hours=hours, minutes=int(minute), seconds=float((second or "0").replace(",", ".")))
        if sign:
            time -= int(sign + "1") * timedelta(hours=int(zone_hours), minutes=int(zone_minutes or 0))
        text = text[: clock.start()]
    readings = {}
    for order, (year, month, day) in _fields(text).items():
        full_year = int(year) + (0 if len(year) == 4 else 2000 if int(year) < 69 else 1900)
        try:
            readings[order] = _microseconds(datetime(full_year, int(month), int(day)) - _EPOCH + time)
        except ValueError:
            continue  # no such day under this order
    return readings


def _fields(text: str) -> dict[str, tuple[str, str, str]]:
    if parts := _YEAR_FIRST.fullmatch(text):
        return {ANY_ORDER: (parts[1], parts[2] or parts[3], parts[4] or "1")}
    if parts := _YEAR_LAST.fullmatch(text):
        first, _, second, last = parts.groups()
        return {"dmy": (last, second, first), "mdy": (last, first, second), "ymd": (first, second, last)}
    if (parts := _NAMED.fullmatch(text.lower())) and parts[2] in _MONTH_NUMBERS:
        day = parts[1] or parts[3]
        if day or len(parts[4]) == 4:  # "Jan 24" could be a day or a year
            return {ANY_ORDER: (parts[4], str(_MONTH_NUMBERS[parts[2]]), day or "1")}
    return {}
