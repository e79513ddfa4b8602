from datetime import UTC, date, datetime

import pytest
from sheet_files import read

from quoth.errors import SourceError
from quoth.formats.sheets import ics
from quoth.formats.sheets.read import read_sheets


def calendar(folder, *events, head="", kind="VEVENT"):
    """An event's properties are parted by spaces."""
    lines = f"BEGIN:VCALENDAR {head} {' '.join(f'BEGIN:{kind} {e} END:{kind}' for e in events)} END:VCALENDAR"
    (folder / "t.ics").write_text("\r\n".join(lines.split()), "utf-8", newline="")
    return folder / "t.ics"


def test_a_series_keeps_its_hour_when_the_clocks_change_and_follows_its_exceptions(tmp_path):
    zone = ";TZID=Europe/Berlin:202703"
    path = calendar(
        tmp_path,
        f"UID:a SUMMARY:Lab DTSTART{zone}01T100000 DURATION:PT2H RRULE:FREQ=WEEKLY;COUNT=5 LOCATION:B1 "
        f"EXDATE{zone}08T100000 ATTENDEE:mailto:ada@example.org",
        f"UID:a SUMMARY:Lab RECURRENCE-ID{zone}15T100000 DTSTART{zone}16T140000 DURATION:PT1H LOCATION:B2",
        f"UID:a SUMMARY:Lab RECURRENCE-ID{zone}22T100000 DTSTART{zone}22T100000 STATUS:CANCELLED",
        "UID:b SUMMARY:Essay DTSTART:20270330T223000Z",
        "UID:c SUMMARY:Dentist DTSTART:20270302T090000Z CLASS:PRIVATE",
    )
    assert read(path) == (
        "Event,Date,Start,End,Location / Lab,2027-03-01,10:00,12:00,B1 / Lab,2027-03-16,14:00,15:00,B2 "
        "/ Lab,2027-03-29,10:00,12:00,B1 / Essay,2027-03-31,00:30,,"
    )
    assert read_sheets(path).warnings == ("t: left out 1 private event", "t: left out 1 cancelled event")


def test_whole_days_end_on_their_last_day(tmp_path):
    path = calendar(
        tmp_path,
        "UID:a SUMMARY:Prüfung DTSTART;VALUE=DATE:20270301 DTEND;VALUE=DATE:20270302",
        "UID:b SUMMARY:Break DTSTART;VALUE=DATE:20270308 DTEND;VALUE=DATE:20270313",
    )
    assert read(path) == "Event,Date,End date / Prüfung,2027-03-01, / Break,2027-03-08,2027-03-12"


def test_utc_becomes_the_calendars_zone_or_else_the_computers(tmp_path):
    event = "UID:a SUMMARY:Essay DUE:20270302T045900Z"
    path = calendar(tmp_path, event, head="X-WR-TIMEZONE:America/New_York", kind="VTODO")
    assert read(path) == "Event,Date,Start / Essay,2027-03-01,23:59"
    here = datetime(2027, 3, 2, 4, 59, tzinfo=UTC).astimezone()
    path = calendar(tmp_path, event, kind="VTODO")
    assert read(path).endswith(f"{here:%Y-%m-%d,%H:%M}")
    assert "this computer" in read_sheets(path).sheets[0].account[0]


def test_an_endless_series_is_listed_for_a_year_ahead(tmp_path):
    path = calendar(tmp_path, f"UID:a SUMMARY:Club DTSTART:{date.today():%Y%m%d}T000000 RRULE:FREQ=WEEKLY")
    assert len(read_sheets(path).sheets[0].cells[0]) == 53


@pytest.mark.parametrize(
    ("event", "message"),
    [
        ("UID:a DTSTART:20270301T100000 RRULE:FREQ=SECONDLY", "repeats by the hour"),
        ("UID:a DTSTART:20270301T100000 RRULE:FREQ=DAILY;COUNT=9999999", "limit of 100 events"),
        ("UID:a DTSTART:soon", "damaged"),
        ("UID:a DTSTART:20270301T100000 RRULE:FREQ=OFTEN", "damaged"),
        ("UID:a SUMMARY:Sometime", "holds no event"),
    ],
)
def test_a_bad_calendar_is_refused_with_its_cause(tmp_path, monkeypatch, event, message):
    monkeypatch.setattr(ics, "MAX_OCCURRENCES", 100)
    with pytest.raises(SourceError, match=message):
        read_sheets(calendar(tmp_path, event))
