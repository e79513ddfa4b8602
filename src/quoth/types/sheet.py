"""A table as it is read from a file: named, typed columns of cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

Cell = str | int | float | None


class CellType(StrEnum):
    """Dates and times are held as text that sorts: `2027-03-17`, `14:00`, `2027-03-17 14:00`."""

    TEXT = "text"
    NUMBER = "number"
    DATE = "date"
    TIME = "time"
    DATETIME = "datetime"


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    type: CellType
    unit: str = ""
    """What was written beside every number, such as `%`, `€` or `min`."""
    mixed: bool = False
    """A few cells, such as `TBC`, are not of the column's type and are kept as text."""
    references: tuple[str, str] | None = None
    """The sheet and column of a declared foreign key."""


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    columns: tuple[Column, ...]
    cells: tuple[Sequence[Cell], ...]
    """One sequence for each column."""


@dataclass(frozen=True, slots=True)
class Workbook:
    sheets: tuple[Sheet, ...]
    warnings: tuple[str, ...] = ()
