"""Any table file to typed sheets."""

from pathlib import Path

from quoth.errors import SourceError
from quoth.types.sheet import Workbook

READER_VERSION = 1
"""Raised whenever a file may read differently, so that libraries read theirs again."""

DELIMITED_SUFFIXES = frozenset({".csv", ".tsv"})
WORKBOOK_SUFFIXES = frozenset({".xlsx", ".xlsm", ".ods"})
DATABASE_SUFFIXES = frozenset({".sqlite", ".sqlite3", ".db"})
SHEET_SUFFIXES = DELIMITED_SUFFIXES | WORKBOOK_SUFFIXES | DATABASE_SUFFIXES


def read_sheets(path: Path, encoding: str | None = None) -> Workbook:
    """Every table of the file. Raises SourceError if it has none, or one could be read in two ways."""
    from quoth.formats.sheets.cells import typed_sheets
    from quoth.formats.sheets.database import read_database
    from quoth.formats.sheets.delimited import read_delimited
    from quoth.formats.sheets.workbook import read_workbook

    suffix = path.suffix.lower()
    warnings: list[str] = []
    try:
        if suffix in DELIMITED_SUFFIXES:
            tables = read_delimited(path, encoding, warnings)
        elif suffix in WORKBOOK_SUFFIXES:
            tables = read_workbook(path, warnings)
        else:
            tables = read_database(path, warnings)
    except OSError as error:
        raise SourceError(path, f"cannot be read: {error.strerror}") from error
    if not tables:
        raise SourceError(path, "holds no table; it needs a row of headers with rows under it")
    sheets = typed_sheets(path, tables, warnings)
    return Workbook(sheets, tuple(warnings))
