"""The days of the week that a cell names."""

import re

from quoth.language.weekdays import weekday_number
from quoth.tables.tag.words import plain
from quoth.types.sheet import Cell


def weekdays_in(cell: Cell) -> set[int]:
    """The days of `Monday`, `Mon, Wed` or `Mon-Fri`; none if the cell says anything else."""
    text = plain(str(cell))
    words = [word for word in re.findall(r"\w+", text) if word not in ("and", "to", "e", "und", "y")]
    numbers = (weekday_number(word.replace("days", "day"), initials=True) for word in words)
    days = [-1 if number is None else number for number in numbers]
    if text in ("daily", "every day"):
        return set(range(7))
    if not days or -1 in days:
        return {"weekdays": {0, 1, 2, 3, 4}, "weekends": {5, 6}}.get(text, set())
    if len(days) == 2 and re.search(r"[-–]| to ", text):
        return {(days[0] + step) % 7 for step in range((days[1] - days[0]) % 7 + 1)}
    return set(days)
