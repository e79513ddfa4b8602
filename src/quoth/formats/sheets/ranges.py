"""Ranges of times and of dates, which get a column for their start and one for their end."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from quoth.formats.sheets.raw import RawColumn, RawTable
from quoth.formats.sheets.spellings import DATE_HEADER, TIME_HEADER, ZONE, read_date, read_time, written
from quoth.language.weekdays import weekday_number

MIN_RANGE_SHARE = 0.25
"""Of a column's distinct cells. Fewer ranges are remarks among its single times or dates."""
MIN_READ_SHARE = 0.6
SAMPLE_CELLS = 200
AFTERNOON_HOURS = range(1, 7)
"""Nobody's class is at `2:00` in the night."""

_TO = r"\s*(?:[-–—~]+|\b(?:to|until|bis)\b)\s*"
_CLOCK = r"(\d{1,2})(?:[:.h]?(\d\d))?(?::00)?\s*(?:([ap])\.? ?m?\b\.?|(uhr|h|hrs|noon)\b)?"
_TIME_RANGE = re.compile(rf"(?<![\d:./-]){_CLOCK}{_TO}{_CLOCK}{ZONE}(?![\w:/-])", re.IGNORECASE)
_MILITARY = re.compile(rf"(?:0?\d[0-5][05]|1[0-7][0-5][05]|(?:1[89]|2[01])[03]0){_TO}\d\d?[0-5][05]\b")
"""`0900-1030`, and not the years 1905-1911."""
_DATE_RANGE = re.compile(rf"{_TO}| ?& ?| and |, |(?<=\d) ?/ ?(?=\d\d?$|[A-Z])", re.IGNORECASE)
_DAY_NUMBER = re.compile(r"(\d{1,2})(?:st|nd|rd|th|\.)?")
_YEAR_AT_END = re.compile(r"(?:,? |/|(?<=\.))\d{4}$")


class TimeRange(NamedTuple):
    """Two times as `14:00`, and the rest of the text that held them."""

    start: str
    end: str
    rest: str


def time_range(text: str, *, expected: bool, all_day_clock: bool = False) -> TimeRange | None:
    """The one range of times in a text.

    `9-10` is a range only where one is `expected`; it could be pages or a score. `2-3` is in the afternoon,
    unless its neighbours show that they use an `all_day_clock`.
    """
    found = list(_TIME_RANGE.finditer(text))
    if len(found) != 1:
        return None
    [match] = found
    if not (expected or ":" in match[0] or any(match.group(3, 4, 7, 8))):
        return None
    if re.search(r"\d{3}", match[0]) and not _MILITARY.match(match[0]):
        return None
    start, end = (_minutes(match[n], match[n + 1], match[n + 2], all_day_clock) for n in (1, 5))
    if match[7] and not match[3] and int(match[1]) <= 12:
        start = end - (end - start) % 720  # The last "pm" serves both, except in 11-1pm.
    elif not match[7] and start > end > start - 720 and int(match[5]) < 12 and match[5][0] != "0":
        end += 720
    if not 0 <= start <= 1440 >= end or any(int(minute or 0) > 59 for minute in match.group(2, 6)):
        return None
    rest = f"{text[: match.start()]} {text[match.end() :]}".strip(" ,;:@()")
    return TimeRange(f"{start // 60:02}:{start % 60:02}", f"{end // 60:02}:{end % 60:02}", rest)


def _minutes(hour: str, minute: str | None, half: str | None, all_day_clock: bool) -> int:
    hours = int(hour)
    if half and hours <= 12:
        hours = hours % 12 + 12 * (half.lower() == "p")
    elif not all_day_clock and len(hour) == 1 and hours in AFTERNOON_HOURS:
        hours += 12
    return 60 * hours + int(minute or 0)


def uses_all_day_clock(texts: Iterable[str]) -> bool:
    """Whether any of these times has an hour past twelve."""
    return any(
        re.search(r"(?<![\d:./])(1[3-9]|2[0-3])(?:[:.h]\d\d|\s*[-–]\s*\d\d?$)", text) for text in texts
    )


def date_range(text: str, *, expected: bool) -> tuple[str, str] | None:
    """The two ends of a range or a pair of days, each with the month and year that only the other had."""
    for mark in _DATE_RANGE.finditer(text):
        first, last = text[: mark.start()], text[mark.end() :]
        year = found[0] if (found := _YEAR_AT_END.search(last)) else ""
        if _DAY_NUMBER.fullmatch(first):  # 14-18 Jan
            first = _DAY_NUMBER.sub(first, last, count=1)
        elif _DAY_NUMBER.fullmatch(last.removesuffix(year)):  # Jan 14-18
            first, last = first + year, re.sub(r"\d+\D*$", "", first) + last
        elif not _YEAR_AT_END.search(first):
            first += year
        if read_date(first, expected=expected) and read_date(last, expected=expected):
            return first, last
    return None


def split_ranges(table: RawTable) -> None:
    """Put the parts of each column of ranges after it. The column itself stays as it is written."""
    splits = [(column, _parts(column)) for column in table.columns]
    names = [name.lower() for name in (*table.headers, *(name for _, parts in splits for name in parts))]
    table.columns = []
    for column, parts in splits:
        table.columns.append(column)
        headers = [_header(name, column.header, names.count(name.lower()) == 1) for name in parts]
        for header, values in zip(headers, parts.values(), strict=True):
            cells = [values.get(cell, "") for cell in column.cells]
            table.columns.append(RawColumn(header, cells, part_of=column.header))
        if parts:
            column.is_text = True
            table.account.append(f"{column.header} is split into {', '.join(headers[:-1])} and {headers[-1]}")


def _header(part: str, whole: str, is_free: bool) -> str:
    return (
        part if is_free else f"{whole} alone" if part.lower() == whole.lower() else f"{whole} {part.lower()}"
    )


def _parts(column: RawColumn) -> dict[str, dict[Any, str]]:
    """Under each new header, what each distinct cell gives."""
    distinct = [cell for cell in dict.fromkeys(column.cells) if cell not in ("", None)]
    sample = [written(cell) for cell in distinct[:SAMPLE_CELLS]]
    all_day_clock = uses_all_day_clock(sample)
    for split in (_split_times, _split_dates):
        tried = [split(text, column.header, all_day_clock) for text in sample]
        ranges = sum(len(parts) > 1 for parts in tried)
        if (
            ranges
            and ranges >= MIN_RANGE_SHARE * len(tried)
            and sum(map(bool, tried)) >= MIN_READ_SHARE * len(tried)
        ):
            found: dict[str, dict[Any, str]] = {}
            for cell in distinct:
                for name, part in split(written(cell), column.header, all_day_clock).items():
                    found.setdefault(name, {})[cell] = part
            order = ("Day", "Date", "Start", "End", "Start date", "End date")
            return {name: found[name] for name in order if name in found}
    return {}


def _split_times(text: str, header: str, all_day_clock: bool) -> dict[str, str]:
    if single := read_time(text):
        return {"Start": single}
    expected = bool(TIME_HEADER.search(header))
    found = time_range(text, expected=expected, all_day_clock=all_day_clock)
    if not found or (not found.rest and date_range(text, expected=False)):
        return {}
    times = {"Start": found.start, "End": found.end}
    if not found.rest:
        return times
    if read_date(found.rest, expected=True):
        return {"Date": found.rest} | times
    days = [word.removesuffix("s") for word in re.findall(r"\w+", found.rest) if word != "and"]
    if days and all(
        weekday_number(day) is not None or re.fullmatch("(M|Tu?|W|Th|R|F)+", day) for day in days
    ):
        return {"Day": found.rest} | times
    return times if expected and ":" in text else {}


def _split_dates(text: str, header: str, all_day_clock: bool) -> dict[str, str]:
    expected = bool(DATE_HEADER.search(header))
    if read_date(text, expected=expected):
        return {"Start date": text}
    found = date_range(text, expected=expected)
    return {"Start date": found[0], "End date": found[1]} if found else {}
