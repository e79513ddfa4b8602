"""CSV and TSV files."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from pathlib import Path

from quoth.errors import SourceError
from quoth.formats.decoding import MEGABYTE, read_text
from quoth.formats.sheets.raw import RawTable, check_size, trimmed
from quoth.formats.sheets.reshape import plain_tables

MAX_BYTES = 150 * MEGABYTE
"""A million rows of 150 characters."""
SAMPLE_CHARACTERS = 65_536
SAMPLE_ROWS = 60
DELIMITERS = "\t;,|"
"""In the order that settles a tie: a comma is the likeliest to be part of a cell."""

_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[\r\n]+', re.IGNORECASE)


def read_delimited(path: Path, encoding: str | None) -> list[RawTable]:
    text = read_text(path, encoding, limit_bytes=MAX_BYTES).rstrip("\x1a\0")
    if text.lstrip()[:14].lower().startswith(("<!doctype html", "<html")):
        raise SourceError(path, "is a web page, not a table; download the file itself")
    if declared := _DECLARED_DELIMITER.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = max(DELIMITERS, key=lambda candidate: _fit(text[:SAMPLE_CHARACTERS], candidate))
    tables = plain_tables(path.stem, _rows(path, text, delimiter))
    for table in tables:
        # Spreadsheets turn to semicolons where the comma is the decimal mark, but so do some people.
        table.decimal_mark = None if delimiter == ";" else "."
    return tables


def _fit(sample: str, delimiter: str) -> tuple[int, int]:
    """How many rows the delimiter cuts into the same number of cells, and that number."""
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter, skipinitialspace=True)
    widths = Counter(len(row) for row in islice(reader, SAMPLE_ROWS) if len(row) > 1)
    return max(((rows, width) for width, rows in widths.items()), default=(0, 0))


def _rows(path: Path, text: str, delimiter: str) -> list[tuple[str, ...]]:
    lines = (match[0] for match in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows: list[tuple[str, ...]] = []
    shared: dict[str, str] = {}  # Most cells repeat another, and need not each take memory.
    widest = lines_read = 0
    try:
        for row in reader:
            cells = trimmed(list(map(str.strip, row)))
            if cells or (rows and rows[-1]):
                widest = max(widest, len(cells))
                check_size(path, widest * len(rows), widest)
                rows.append(tuple(map(shared.setdefault, cells, cells)))
            # A cell that swallows whole rows, where a real one would be closed on a line's last quote.
            if reader.line_num > lines_read + 1 and any(
                _swallowed_rows(cell, delimiter, widest) for cell in row
            ):
                raise csv.Error
            lines_read = reader.line_num
    except csv.Error:
        cause = f'line {lines_read + 1}: a cell opens with " and is not closed; close it'
        raise SourceError(path, cause) from None
    return rows


def _swallowed_rows(cell: str, delimiter: str, width: int) -> bool:
    later = cell.splitlines()[1:]
    return width > 2 and bool(later) and all(line.count(delimiter) == width - 1 for line in later)
