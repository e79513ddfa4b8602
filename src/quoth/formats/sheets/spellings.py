"""Dates, times and numbers as they are written in cells."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Any

from quoth.language.months import month_number
from quoth.language.weekdays import weekday_number

TWO_DIGIT_YEAR_PIVOT = 69
"""As in POSIX: 68 is 2068 and 69 is 1969."""
MAX_EXACT_DIGITS = 15
"""A longer run of digits is a code, which a float would round."""
NO_YEAR = "0004"
"""Stands for the year of a date written without one. It is a leap year, for 29 February."""
TIME_HEADER = re.compile(
    r"\b(times?|hours|slot|when|starts?|ends?|opens|closes|ora|orario|inizio|(uhr)?zeit|beginn|hora(rio)?)\b",
    re.IGNORECASE,
)
DATE_HEADER = re.compile(
    r"(?<![a-z])(dates?|day|due|deadline|when|week of|datum|termin|fecha|data|scadenza)(?![a-z])",
    re.IGNORECASE,
)

_CLOCK = (
    r"(?P<hour>\d{1,2})(?:[:.h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?)?"
    r"\s*(?:(?P<half>[ap])\.? ?m\.?|(?P<word>uhr|h))?"
)
ZONE = r"(?: ?\(?(?:Z|UTC|GMT|[ECMP][SD]?T|[BIJ]ST|[CEW]ES?T|MES?Z|A[ECW][SD]T|AoE)\)?)?"
_TIME = re.compile(_CLOCK + ZONE, re.IGNORECASE)
_TRAILING_TIME = re.compile(
    rf"(?P<day>.*?\w\.?)(?:T|,? +(?:at +|by +|[-–@] +)?)(?=\d{{1,2}}(?:[:.h]\d\d|\s*[ap]\.?m)){_CLOCK}"
    # Only after seconds is `-05:00` an offset, and not the end of a range.
    rf"(?: ?\+\d\d:?\d\d|(?:(?<=:\d\d:\d\d)|(?<=\.\d{{3}})) ?-\d\d:?\d\d|{ZONE})",
    re.IGNORECASE,
)
_WEEKDAY_BESIDE = re.compile(r"([^\W\d]{1,10})\.?,? +(.+)|(.+?),? +\(?([^\W\d]{1,10})\.?\)?")
_NUMERIC_DATE = re.compile(r"(\d{1,4})([-/.]) ?(\d{1,2})\2 ?(\d{1,4})\.?")
_DAY_AND_MONTH = re.compile(r"(\d{1,2})([/.])(\d{1,2})(\.?)")
_NAMED_DATE = re.compile(
    r"(?:(?P<day>\d{1,2})(?:st|nd|rd|th|\.|º)?[- /]*(?:of |de )?(?P<month>[^\W\d]{3,10})\.?"
    r"|(?P<lead>[^\W\d]{3,10})\.?[- ]?(?P<trail>\d{1,2})(?:st|nd|rd|th)?)"
    r"(?:,?[- /]+(?:de )?(?P<year>\d{4}|\d\d))?"
)
_CURRENCY = r"[€$£¥]|US\$|EUR|USD|GBP|CHF"
_UNIT = (
    r"%|mins?|minutes?|h|hrs?|hours?|days?|weeks?|months?|years?|k?g|mg|[kcm]?m|ml|l|lbs?|[KMGT]B|euros?|°C"
)
_NUMBER = re.compile(
    rf"(?P<sign>[-−(]?)(?P<before>{_CURRENCY})? ?(?P<late_sign>[-−]?)(?P<digits>[.,]?\d[\d.,' ’]*?)"
    rf"(?P<exponent>[eE][-+]\d{{1,2}})? ?(?P<after>{_CURRENCY}|{_UNIT})?\)?"
)
_DIGITS = {
    ".": re.compile(r"(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[,' ’]\d{3})+|(?=\.))(?:\.\d+)?"),
    ",": re.compile(r"(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[.' ’]\d{3})+|(?=,))(?:,\d+)?"),
}


@dataclass(frozen=True, slots=True)
class Readings:
    """What a cell means under each of two conventions; None where it means nothing under one."""

    first: str | int | float | None
    """Day first, or with a decimal point."""
    second: str | int | float | None
    """Month first, or with a decimal comma."""
    unit: str = ""


def read_time(text: str, *, dotted: bool = False) -> str | None:
    """`14.30` is a time only if `dotted`; it could as well be a price."""
    match = _TIME.fullmatch(text)
    if not match or not (match["half"] or ":" in text or (match["minute"] and (dotted or "." not in text))):
        return _clock(match) if match and (match["word"] or "").lower() == "uhr" else None
    return _clock(match)


def read_date(text: str, *, expected: bool = False) -> Readings | None:
    """A date, with its time if it has one. One without a year is in `NO_YEAR`.

    `3/4` and `20270304` are dates only where one is `expected`; they could be a score and a code.
    """
    clock = ""
    if not _NUMERIC_DATE.fullmatch(text) and (timed := _TRAILING_TIME.fullmatch(text)):
        if (time := _clock(timed)) is None:
            return None
        text, clock = timed["day"], f" {time}"
    weekday, text = split_weekday(text)
    days = _days(text, expected or weekday is not None)
    fitting = [day if day and date.fromisoformat(day).weekday() == weekday else None for day in days]
    day_first, month_first = fitting if any(fitting) and NO_YEAR not in str(days) else days
    if not (day_first or month_first):
        return None
    return Readings(day_first and day_first + clock, month_first and month_first + clock)


def split_weekday(text: str) -> tuple[int | None, str]:
    """The day of the week that stands before or after a date, and the rest of the text."""
    if beside := _WEEKDAY_BESIDE.fullmatch(text):
        name, rest = beside[1] or beside[4], beside[2] or beside[3]
        weekday = weekday_number(name, initials=True)
        # "Mar" is Tuesday in Italian and Spanish, but not in "Mar 4".
        if weekday is not None and not (month_number(name) and _NAMED_DATE.fullmatch(text)):
            return weekday, rest
    return None, text


def written(cell: Any) -> str:
    """Any cell as one line of text, with a workbook's dates and times in the spelling that sorts."""
    if isinstance(cell, str):
        return " ".join(cell.split())
    if isinstance(cell, float):
        return str(whole_if_possible(float(f"{cell:.15g}")))
    if isinstance(cell, datetime):
        return (cell + timedelta(seconds=0.5)).isoformat(" ", "seconds").removesuffix(":00")
    if isinstance(cell, timedelta):
        minutes = round(cell.total_seconds() / 60)
        return f"{minutes // 60:02}:{minutes % 60:02}"
    if isinstance(cell, time):
        return written(datetime.combine(date.min, cell))[11:]
    return "" if cell is None else str(cell)


def read_number(text: str) -> Readings | None:
    match = _NUMBER.fullmatch(text)
    if not match or text.startswith("(") != text.endswith(")"):
        return None
    point, comma = (_value(match, mark) for mark in ".,")
    if point is None and comma is None:
        return None
    return Readings(point, comma, match["before"] or match["after"] or "")


def whole_if_possible(number: float) -> int | float:
    return int(number) if number.is_integer() and abs(number) < 10**MAX_EXACT_DIGITS else number


def _value(match: re.Match[str], mark: str) -> int | float | None:
    digits = match["digits"]
    if not _DIGITS[mark].fullmatch(digits):
        return None
    plain = re.sub(rf"[^\d{mark}]", "", digits).replace(mark, ".")
    if len(plain.partition(".")[0]) > MAX_EXACT_DIGITS:
        return None
    sign = "-" if match["sign"] or match["late_sign"] else ""
    return whole_if_possible(float(sign + plain + (match["exponent"] or "")))


def _clock(match: re.Match[str]) -> str | None:
    hour, minute, second = (int(match[part] or 0) for part in ("hour", "minute", "second"))
    if match["half"] and hour <= 12:
        hour = hour % 12 + 12 * (match["half"].lower() == "p")
    if hour > 24 or minute > 59 or second > 59:
        return None
    return f"{hour:02}:{minute:02}" + (f":{second:02}" if second else "")


@lru_cache(maxsize=20_000)
def _days(text: str, expected: bool) -> tuple[str | None, str | None]:
    if expected and (short := _DAY_AND_MONTH.fullmatch(text)) and (short[2] == "/") != bool(short[4]):
        text = short[2].join((short[1], short[3], NO_YEAR))
    elif expected and re.fullmatch(r"(19|20)\d{6}", text):
        text = f"{text[:4]}-{text[4:6]}-{text[6:]}"
    if numeric := _NUMERIC_DATE.fullmatch(text):
        first, mark, middle, last = numeric.groups()
        if len(first) == 4:
            return (_day(first, middle, last),) * 2
        if len(last) not in (2, 4):
            return None, None
        day_first = _day(last, middle, first)
        # Nobody who writes dates with dots puts the month first.
        return day_first, day_first if mark == "." else _day(last, first, middle)
    if (named := _NAMED_DATE.fullmatch(text)) and (month := month_number(named["month"] or named["lead"])):
        if named["lead"] and " " in text and len(named["year"] or "") == 2:
            return None, None  # "Jan 14-18" is five days, and not one in 2018.
        return (_day(named["year"] or NO_YEAR, str(month), named["day"] or named["trail"]),) * 2
    return None, None


def _day(year: str, month: str, day: str) -> str | None:
    century = 0 if len(year) == 4 else 1900 if int(year) >= TWO_DIGIT_YEAR_PIVOT else 2000
    try:
        return date(century + int(year), int(month), int(day)).isoformat()
    except ValueError:
        return None
