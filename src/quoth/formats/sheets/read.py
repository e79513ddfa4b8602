"""Any table file, or the tables of a document, to typed sheets."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from quoth.errors import SourceError
from quoth.formats.sheets.raw import MAX_COLUMNS, RawTable, trimmed
from quoth.types.document import Grid
from quoth.types.sheet import Workbook

READER_VERSION = 2
"""Raised whenever a file may read differently, so that libraries read theirs again."""

DELIMITED_SUFFIXES = frozenset({".csv", ".tsv"})
WORKBOOK_SUFFIXES = frozenset({".xlsx", ".xlsm", ".xls", ".ods"})
DATABASE_SUFFIXES = frozenset({".sqlite", ".sqlite3", ".db"})
CALENDAR_SUFFIXES = frozenset({".ics"})
SHEET_SUFFIXES = DELIMITED_SUFFIXES | WORKBOOK_SUFFIXES | DATABASE_SUFFIXES | CALENDAR_SUFFIXES

_TERM = re.compile(r"(spring|summer|fall|autumn|winter|semest\w+|term|quarter)\W{1,3}20\d\d([-/]\d+)?", re.I)


def read_sheets(path: Path, encoding: str | None = None) -> Workbook:
    """Every table of the file. Raises SourceError if it has none, or one could be read in two ways."""
    from quoth.formats.sheets.database import read_database
    from quoth.formats.sheets.delimited import read_delimited
    from quoth.formats.sheets.ics import read_calendar
    from quoth.formats.sheets.workbooks.read import read_workbook

    suffix = path.suffix.lower()
    warnings: list[str] = []
    try:
        if suffix in DELIMITED_SUFFIXES:
            tables = read_delimited(path, encoding)
        elif suffix in WORKBOOK_SUFFIXES:
            tables = read_workbook(path, warnings)
        elif suffix in CALENDAR_SUFFIXES:
            tables = [read_calendar(path, encoding)]
        else:
            tables = read_database(path, warnings)
    except OSError as error:
        raise SourceError(path, f"cannot be read: {error.strerror}") from error
    if not tables:
        causes = "; ".join(warnings) or "it needs a row of headers with rows under it"
        raise SourceError(path, f"holds no table; {causes}")
    return _workbook(path, tables, warnings, refuse=True)


def read_grids(path: Path, grids: Iterable[Grid], opening: str = "") -> Workbook:
    """The tables of the document at `path`, read as a spreadsheet's are. There may be none.

    A table that only lays out a page, or pairs labels with values, is left to the document's own words.
    The document's `opening` words may name the term, and so the year of dates that have none.
    """
    from quoth.formats.sheets.reshape import document_tables

    named = [
        (
            grid.title or path.stem,
            [trimmed(list(row)) for row in (grid.header, *grid.rows)],
            bool(grid.header),
        )
        for grid in grids
        if max(map(len, grid.rows), default=0) in range(2, MAX_COLUMNS + 1)
    ]
    tables = document_tables(named, path.stem)
    for table in tables:
        table.term = found[0] if (found := _TERM.search(opening)) else ""
    return _workbook(path, tables, [], refuse=False)


def _workbook(path: Path, tables: Sequence[RawTable], warnings: list[str], *, refuse: bool) -> Workbook:
    from quoth.formats.sheets.conventions import typed_sheets
    from quoth.formats.sheets.ranges import split_ranges

    for table in tables if path.suffix.lower() not in DATABASE_SUFFIXES else ():
        split_ranges(table)
    sheets = typed_sheets(path, tables, refuse=refuse)
    warnings += [f"{table.name}: {warning}" for table in tables for warning in table.warnings]
    return Workbook(sheets, tuple(dict.fromkeys(warnings)))
