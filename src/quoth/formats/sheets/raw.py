"""A table on its way from a file's cells to plain rows, and the limits on its size."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from quoth.errors import SourceError

MAX_CELLS = 12_000_000
"""In one file: a million rows of a dozen columns. A cell takes about 100 bytes while it is read."""
MAX_COLUMNS = 500
"""Well under SQLite's 2,000, and more than anyone could ask about by name."""

Row = Sequence[Any]
"""Cells without spaces around them. An empty one is "", and those at the row's end are left off."""


class Spanned(str):
    """The text of a merged cell, in a place that it covers other than its first."""

    __slots__ = ()


class Withheld(str):
    """An empty cell that does not mean "as above", since what it stood for is hidden or struck out."""

    __slots__ = ()


@dataclass(slots=True)
class RawColumn:
    """A header and its cells, not yet typed. An empty cell is "" or None."""

    header: str
    cells: Sequence[Any]
    references: tuple[str, str] | None = None
    part_of: str = ""
    """The header of the column that it was taken from."""
    is_text: bool = False
    """Its cells stay as they are written, whatever they look like."""


@dataclass(slots=True)
class RawTable:
    """Columns of equal length, with an account of what has been done to them."""

    name: str
    columns: list[RawColumn]
    titles: list[str] = field(default_factory=list)
    """The lines above its header."""
    term: str = ""
    """Such as `Spring 2027`, if its document names one."""
    decimal_mark: str | None = "."
    """How to read `1.234` and `1,234` if no other number settles it; None where either is as likely."""
    account: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """What was left out or is in doubt, which the owner is told on adding the file."""

    @property
    def headers(self) -> list[str]:
        return [column.header for column in self.columns]

    def left_out(self, count: int, noun: str, why: str) -> None:
        """Warn, unless the count is nought."""
        if count:
            self.warnings.append(f"left out {count:,} {noun}{'s' * (count > 1)} {why}".rstrip())


def check_size(path: Path, cells: int, columns: int) -> None:
    """Raises SourceError past a limit."""
    if columns > MAX_COLUMNS:
        raise SourceError(path, f"has a table over the limit of {MAX_COLUMNS} columns; remove some")
    if cells > MAX_CELLS:
        raise SourceError(path, f"is over the limit of {MAX_CELLS:,} cells; split it into parts")


def trimmed(cells: list[Any]) -> list[Any]:
    """The list, without the empty cells at its end."""
    while cells and cells[-1] == "":
        cells.pop()
    return cells


def filled(row: Row) -> int:
    """How many different cells a row has, so that a title merged across the sheet counts once."""
    return len({*row, ""}) - 1


def at(row: Row, position: int) -> Any:
    """A row's cell, also past the row's end."""
    return row[position] if position < len(row) else ""
