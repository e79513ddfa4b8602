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
    """A column's header, and what its cells are."""

    name: str
    type: CellType
    unit: str = ""
    """What was written beside every number, such as `%`, `€` or `min`."""
    mixed: bool = False
    """A few cells, such as `TBC`, are not of the column's type and are kept as text."""
    references: tuple[str, str] | None = None
    """The sheet and column of a declared foreign key."""
    is_link: bool = False
    """Its cells are web addresses, whose words say nothing of the row."""
    year_assumed: bool = False
    """Its dates were written with no year, and nothing in the file says which."""
    part_of: str = ""
    """The header of the column that it was taken from, as a start is from a range of times."""


@dataclass(frozen=True, slots=True)
class Sheet:
    """One table, as plain rows under one row of headers."""

    name: str
    columns: tuple[Column, ...]
    cells: tuple[Sequence[Cell], ...]
    """One sequence for each column."""
    account: tuple[str, ...] = ()
    """What was done to make plain rows of it, in short phrases such as `Week is filled down`."""


@dataclass(frozen=True, slots=True)
class SheetSummary:
    """How a sheet was read, for its owner: its size, its headers and `Sheet.account`."""

    name: str
    rows: int
    columns: tuple[str, ...]
    account: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Workbook:
    """The tables of one file, and what its owner should look into."""

    sheets: tuple[Sheet, ...]
    warnings: tuple[str, ...] = ()
