"""The year of dates that are written without one."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

MIN_VACATION = timedelta(45)
"""A shorter gap between dates does not show where the teaching year begins."""
MAX_PLANNED_AHEAD = timedelta(270)
MIN_FITTING_SHARE = 0.75
"""Of the weekdays beside the dates; real sheets have a slip or two."""
MAX_AGE_YEARS = 10
"""How much older than its file a sheet is taken to be. Weekdays recur within eleven years."""

_YEAR = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:[-/–_](?:20)?(\d\d)(?![-/]?\d))?(?!\d)")


class Years(NamedTuple):
    """The year in which a table's dates begin, and why it is that one."""

    first: date
    reason: str
    is_assumed: bool

    def place(self, day: date) -> date | None:
        """The first such day and month from `first` on; None for 29 February in another year."""
        try:
            return day.replace(self.first.year + ((day.month, day.day) < (self.first.month, self.first.day)))
        except ValueError:
            return None


def find_years(
    days: Sequence[tuple[date, int | None]], known: Sequence[date], titles: Sequence[str], saved: date
) -> Years:
    """From the file's `known` dates, else a year in the `titles`, else the day on which it was `saved`.

    `days` are in the table's order and all in one leap year, each with the weekday written beside it, if any.
    """
    start = _first_day([day for day, _ in days])
    start -= timedelta((start.month, start.day) == (2, 29))
    named = next(filter(None, map(_YEAR.search, titles)), None)
    if known:
        near, reason = median_low(known), "the other dates are near it"
    elif named:
        # The spring of "2026-27" is in 2027.
        year = int(named[1]) + (start.month < 8 and named[2] == f"{(int(named[1]) + 1) % 100:02}")
        near, reason = start.replace(year), "the title or the name says so"
    else:
        near, reason = saved, "it is nearest to when the file was saved"
    is_stated = bool(known or named)
    years = range(near.year - (1 if is_stated else MAX_AGE_YEARS), near.year + 2)
    middle = timedelta(0 if named and not known else median_low((day - start).days % 366 for day, _ in days))
    choices = [
        Years(start.replace(year), reason, not is_stated) for year in years if date.min.year < year < 9999
    ]
    choices = [choice for choice in choices if is_stated or choice.first < saved + MAX_PLANNED_AHEAD]
    choices.sort(key=lambda choice: abs(choice.first + middle - near))
    weekdays = {(day, weekday) for day, weekday in days if weekday is not None}
    for choice in choices if weekdays else ():
        fitting = sum(
            (placed := choice.place(day)) is not None and placed.weekday() == n for day, n in weekdays
        )
        if fitting >= MIN_FITTING_SHARE * len(weekdays):
            return Years(choice.first, "the weekdays fit it", False)
    doubt = ", though the weekdays do not fit it" if weekdays else ""
    return choices[0]._replace(reason=reason + doubt)


def _first_day(days: Sequence[date]) -> date:
    """Where the dates begin, since those of an autumn term may run on into January."""
    ordered = sorted(days)
    if ordered == list(days):
        return days[0]
    gaps = [(after - before, after) for before, after in pairwise(ordered)]
    gap, start = max([*gaps, (timedelta(366) - (ordered[-1] - ordered[0]), ordered[0])])
    return start if gap >= MIN_VACATION else days[0]
