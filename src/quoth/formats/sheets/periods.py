"""Headers, titles and cells that name a day, a date, a time or a week."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from quoth.formats.sheets.ranges import date_range, time_range
from quoth.formats.sheets.spellings import read_date, read_number, read_time, written
from quoth.language.weekdays import weekday_number

MAX_SLOT_HOURS = 5
"""A longer range, such as `10-19`, is more likely one of ages or marks."""

_NUMBERED_DAY = re.compile(r"day \d{1,2}[\s:,(–-]+(.+?)\)?", re.IGNORECASE)
_WEEK = re.compile(r"(?:week|wk|woche|settimana|semana)\.? ?(\d{1,2})\b[\s:,.(–-]*(.*?)\)?", re.IGNORECASE)


@lru_cache(maxsize=4096)
def period(text: str) -> tuple[str, str, str] | None:
    """The header for such a period, its value, and the rest of the text.

    >>> period("Monday lecture"), period("Week 3")
    (('Day', 'Monday', 'lecture'), ('Week', '3', ''))
    """
    if numbered := _NUMBERED_DAY.fullmatch(text):
        return period(numbered[1])
    if weekday_number(text) is not None:
        return "Day", text, ""
    if read_date(text, expected="/" in text):
        return "Date", text, ""
    if week := _WEEK.fullmatch(text):
        return "Week", week[1], week[2]
    if read_time(text):
        return "Time", text, ""
    if (slot := time_range(text, expected=True)) and (not slot.rest or ":" in text):
        is_short = 0 <= int(slot.end[:2]) - int(slot.start[:2]) <= MAX_SLOT_HOURS
        value = f"{slot.start}-{slot.end}" if slot.rest else text
        return ("Time", value, slot.rest) if is_short or ":" in text else None
    # Inside a longer text, "sun" and "do" are other words.
    days = [word for word in re.findall(r"\w{5,}", text) if weekday_number(word) is not None]
    return ("Day", days[0], text.replace(days[0], "").strip(" :,-–()")) if len(days) == 1 else None


def period_header(cells: Iterable[Any]) -> str | None:
    """Day, Date, Time or Week, if that is all that most of the cells say."""
    found = [period(written(cell)) for cell in cells if cell != ""]
    headers = Counter(header for header, _, rest in filter(None, found) if not rest)
    return next((header for header, count in headers.items() if 2 * count > len(found)), None)


@lru_cache(maxsize=4096)
def is_value(cell: Any) -> bool:
    """Whether a cell is a number, a date, a time or a range of them, as a header seldom is."""
    if not isinstance(cell, str):
        return True
    text = written(cell)
    slot = time_range(text, expected=True)
    return bool(
        read_number(text)
        or read_date(text, expected=True)
        or read_time(text)
        or (slot and not slot.rest)
        or date_range(text, expected=True)
    )
