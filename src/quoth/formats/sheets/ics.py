"""Calendars, as a table with a row for each time that an event takes place."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from pathlib import Path
from typing import Any

from quoth.errors import SourceError
from quoth.formats.decoding import MEGABYTE, read_text
from quoth.formats.sheets.markup import strip_markup
from quoth.formats.sheets.raw import RawColumn, RawTable

MAX_BYTES = 10 * MEGABYTE
MAX_OCCURRENCES = 20_000
"""Fifty a day for a year."""
HORIZON = timedelta(366)
"""How far an event that repeats is listed, past today and past the start of the last event."""
KINDS = ("VEVENT", "VTODO")
HEADERS = ("Event", "Date", "Start", "End", "End date", "Location", "Category", "Organiser", "Description")

_WITHIN_A_DAY = re.compile(r"FREQ=(SECOND|MINUTE|HOUR)LY|BY(SECOND|MINUTE)=\d+,")


def read_calendar(path: Path, encoding: str | None) -> RawTable:
    """Cancelled and private events are left out, and nobody's invitation or reply is read."""
    import icalendar

    text = read_text(path, encoding, limit_bytes=MAX_BYTES)
    table = RawTable(path.stem, [])
    try:
        calendar, *others = icalendar.Calendar.from_ical(text.encode(), multiple=True)
        calendar.subcomponents += [part for other in others for part in other.subcomponents]
        rows = _rows(path, calendar, table)
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        cause = f"is damaged or not a calendar ({str(error)[:100]}); export it again"
        raise SourceError(path, cause) from error
    if not rows:
        raise SourceError(path, "; ".join(["holds no event", *table.warnings]))
    table.columns = [
        RawColumn(header, cells, is_text=header not in HEADERS[1:5])
        for header, cells in zip(HEADERS, zip(*rows, strict=True), strict=True)
        if any(cells)
    ]
    strip_markup(table)
    return table


def _rows(path: Path, calendar: Any, table: RawTable) -> list[tuple[Any, ...]]:
    series = [part for part in calendar.subcomponents if part.name in KINDS]
    dated = [part for part in series if "DTSTART" in part or "DUE" in part]
    table.left_out(len(series) - len(dated), "event", "without a date")
    calendar.subcomponents = [part for part in calendar.subcomponents if part.name not in KINDS] + dated
    if not dated:
        return []
    rules = [rule.to_ical().decode() for part in dated for rule in _listed(part.get("RRULE"))]
    if any(map(_WITHIN_A_DAY.search, rules)):
        raise SourceError(path, "has an event that repeats by the hour, minute or second; remove it")
    zone = _zone(calendar, dated)
    starts = [_local(_start(part), zone) for part in dated]
    last = max(*starts, datetime.now()) + HORIZON
    if rules:
        table.account.append(f"An event that repeats has a row for each date, up to {last:%Y-%m-%d} at most")
    if any(getattr(_start(part), "tzinfo", None) for part in dated):
        table.account.append(f"Times are those of {zone or 'this computer, as the calendar names no zone'}")
    events = _occurrences(path, calendar, zone, min(starts), last)
    private = {part.get("UID") for part in dated if _is_private(part) and "RECURRENCE-ID" not in part} - {
        None
    }
    public = [event for event in events if not _is_private(event) and event.get("UID") not in private]
    rows = [_row(event, zone) for event in public if str(event.get("STATUS")).upper() != "CANCELLED"]
    table.left_out(len(events) - len(public), "private event", "")
    table.left_out(len(public) - len(rows), "cancelled event", "")
    return rows


def _occurrences(
    path: Path, calendar: Any, zone: tzinfo | None, first: datetime, last: datetime
) -> list[Any]:
    """In their order. They are found a year at a time, so that too many are noticed before all are made."""
    import recurring_ical_events

    query = recurring_ical_events.of(calendar, components=KINDS)
    events: list[Any] = []
    margin = timedelta(2)  # For the difference between any two zones.
    while first < last:
        stop = min(first + HORIZON, last)
        found = query.between(first - margin, stop + margin)
        events += [event for event in found if first <= _local(_start(event), zone) < stop]
        if len(events) > MAX_OCCURRENCES:
            raise SourceError(
                path, f"is over the limit of {MAX_OCCURRENCES:,} events; export a shorter period"
            )
        first = stop
    return sorted(events, key=lambda event: _local(_start(event), zone))


def _zone(calendar: Any, events: Sequence[Any]) -> tzinfo | None:
    """The calendar's own, or that of most events. UTC is how times are sent, and not where the class is."""
    from icalendar.timezone import tzp

    named = tzp.timezone(str(calendar["X-WR-TIMEZONE"])) if "X-WR-TIMEZONE" in calendar else None
    zones = [named] if named and str(named) != "UTC" else [getattr(_start(e), "tzinfo", None) for e in events]
    used = Counter(str(zone) for zone in zones if zone and str(zone) != "UTC")
    return (
        next((zone for zone in zones if str(zone) == max(used, key=used.__getitem__)), None) if used else None
    )


def _row(event: Any, zone: tzinfo | None) -> tuple[Any, ...]:
    begins = _start(event)
    start = _local(begins, zone)
    end = _local(event["DTEND"].dt, zone) if "DTEND" in event else start
    is_timed = isinstance(begins, datetime)
    # An end at midnight, as a whole day's is, belongs to the day before.
    last_day = (end - timedelta(seconds=end > start and end.time() == time.min)).date()
    categories = [str(name) for line in _listed(event.get("CATEGORIES")) for name in line.cats]
    return (
        _text(event, "SUMMARY"),
        start.date(),
        f"{start:%H:%M}" if is_timed else "",
        f"{end:%H:%M}" if is_timed and end > start else "",
        last_day if last_day > start.date() else "",
        _text(event, "LOCATION"),
        "; ".join(categories),
        "; ".join(str(organiser.params.get("CN", "")) for organiser in _listed(event.get("ORGANIZER"))),
        _text(event, "DESCRIPTION"),
    )


def _start(event: Any) -> date:
    """Of a task, when it is due."""
    moment: date = event["DUE" if "DUE" in event else "DTSTART"].dt
    return moment


def _local(moment: date, zone: tzinfo | None) -> datetime:
    if not isinstance(moment, datetime):
        return datetime.combine(moment, time.min)
    return moment.astimezone(zone).replace(tzinfo=None) if moment.tzinfo else moment


def _is_private(event: Any) -> bool:
    return str(event.get("CLASS", "PUBLIC")).upper() != "PUBLIC"


def _text(event: Any, name: str) -> str:
    return "; ".join(map(str, _listed(event.get(name)))).strip()


def _listed(value: Any) -> list[Any]:
    """A property may be given several times, or not at all."""
    return value if isinstance(value, list) else [] if value is None else [value]
