"""What an LMS export is turned into: pages, files and a table of due dates, named as in the course."""

import csv
import io
import math
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from html import escape
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from quoth.formats.archives.container import Packed


class Member(NamedTuple):
    """A file to be written: one of the archive's own, or a text made from its XML."""

    names: tuple[str, ...]
    """The folders that it is in, and then its own name."""
    content: Packed | str
    hidden: bool = False
    """Not every student can open it in the LMS."""


class Deadline(NamedTuple):
    """A row of the table of due dates."""

    due: datetime
    title: str
    type: str
    module: str
    points: str
    hidden: bool


class ClockReading(NamedTuple):
    """What the course's clocks showed at some moment. Exports give times in UTC, and seldom a zone."""

    moment: datetime
    offset: timedelta


@dataclass
class Course:
    """An export's contents, as its reader gathers them."""

    members: list[Member] = field(default_factory=list)
    never_read: list[tuple[str, str]] = field(default_factory=list)
    """The name and the kind of each thing that is left in the archive on purpose."""
    valid_until: float = math.inf
    """When the LMS next opens or closes something, which changes what is hidden."""

    def is_open(self, opens: datetime | None, closes: datetime | None = None) -> bool:
        now = time.time()
        start, end = opens.timestamp() if opens else 0, closes.timestamp() if closes else math.inf
        self.valid_until = min([self.valid_until, *(moment for moment in (start, end) if moment > now)])
        return start <= now < end

    def add_page(self, module: str, title: str, body: str, hidden: bool) -> None:
        if body.strip():
            head = f'<!DOCTYPE html>\n<meta charset="utf-8">\n<title>{escape(title)}</title>\n'
            page = f"{head}<body>\n<h1>{escape(title)}</h1>\n{body}\n</body>\n"
            self.members.append(Member((module, f"{title}.html"), page, hidden))

    def add_deadlines(self, deadlines: Sequence[Deadline], readings: Sequence[ClockReading]) -> None:
        """Hidden work has a table of its own, as a table is published whole."""
        zones = _zones(readings) if deadlines else []
        for name, hidden in (("Due dates.csv", False), ("Due dates (hidden).csv", True)):
            if rows := sorted(deadline for deadline in deadlines if deadline.hidden == hidden):
                self.members.append(Member((name,), _table(rows, zones), hidden))


def _zones(readings: Sequence[ClockReading]) -> list[ZoneInfo]:
    """The zones that agree with the readings, the earlier ones first; none if this computer's does."""
    if all(moment.astimezone().utcoffset() == offset for moment, offset in readings):
        return []
    zones = world = [ZoneInfo(name) for name in sorted(available_timezones())]
    for moment, offset in readings:
        zones = [zone for zone in zones if moment.astimezone(zone).utcoffset() == offset] or zones
    return [] if zones is world else zones


def _table(deadlines: Iterable[Deadline], zones: Sequence[ZoneInfo]) -> str:
    writer = csv.writer(text := io.StringIO())
    writer.writerow(["Title", "Type", "Module", "Due", "Zone", "Points"])
    for due, title, kind, module, points, _ in deadlines:
        # Zones that agreed at the readings may differ in another season: most of them decide.
        clocks = [due.astimezone(zone) for zone in zones] or [due.astimezone()]
        shown = Counter((f"{clock:%Y-%m-%d %H:%M}", f"UTC{clock:%z}") for clock in clocks)
        points = points.rstrip("0").removesuffix(".") if "." in points else points
        writer.writerow([title, kind, module, *shown.most_common(1)[0][0], points])
    return text.getvalue()


def reading(moment: datetime, shown: datetime) -> ClockReading:
    """`shown` has no zone, and may be a few minutes out."""
    quarter = timedelta(minutes=15)
    return ClockReading(moment, round((shown.replace(tzinfo=UTC) - moment) / quarter) * quarter)
