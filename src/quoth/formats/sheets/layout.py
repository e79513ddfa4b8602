"""Finding the table in a grid that also has a title, gaps, notes and totals."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Any

from quoth.errors import SourceError

MAX_CELLS = 12_000_000
"""In one file: a million rows of a dozen columns. A cell takes about 100 bytes while it is read."""
MAX_COLUMNS = 500
"""Well under SQLite's 2,000, and more than anyone could ask about by name."""
HEADER_WITHIN_ROWS = 30
"""Titles and notes above a table take a few rows; the rest of these show how wide the table is."""

_TOTAL = re.compile(r"(grand |sub-?)?total[ei]?s?:?|sum:?|summe:?|gesamt(summe)?:?|suma:?", re.IGNORECASE)
_UNIT = re.compile(r"[(\[].{1,12}[)\]]|[-%€$£]|[kcm]m|[km]g|mins?|EUR|USD|GBP")
_WORD = re.compile(r"[^\W\d_]")
_PAGE_NOTE = re.compile(
    r"#|```|\*|\(?\d+ rows?\b|(notes?|source|exported|generated|last updated|page)\b", re.I
)

Row = Sequence[Any]


@dataclass(slots=True)
class RawTable:
    """Cells as the file had them; an empty one is "" or None."""

    name: str
    headers: list[str]
    cells: list[Sequence[Any]]
    """One sequence for each column."""
    decimal_mark: str | None = "."
    """How to read `1.234` and `1,234` if no other number settles it; None where either is as likely."""
    references: dict[str, tuple[str, str]] = field(default_factory=dict)


def check_size(path: Path, cells: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise SourceError(path, f"has a table over the limit of {MAX_COLUMNS} columns; remove some")
    if cells > MAX_CELLS:
        raise SourceError(path, f"is over the limit of {MAX_CELLS:,} cells; split it into parts")


def find_table(name: str, grid: Sequence[Row], warnings: list[str]) -> RawTable | None:
    """The header and the rows under it, or None if the grid has no such thing."""
    rows = [row for row in grid if _has_content(row)]
    if len(rows) < 2:
        return None
    start = _header_position(rows[:HEADER_WITHIN_ROWS])
    header, body = rows[start], rows[start + 1 :]
    if len(body) > 1 and all(_UNIT.fullmatch(str(cell).strip()) for cell in body[0] if _has_content([cell])):
        units = (str(cell or "").strip("()[]- ") for cell in body.pop(0))
        header = [
            f"{name} ({unit})" if unit else name for name, unit in zip_longest(header, units, fillvalue="")
        ]
    length = len(body)
    body = [row for row in body if row != header]
    repeats = length - len(body)
    footer = _drop_footer(body, _filled(header))
    for count, what in (
        (start, "above the header"),
        (repeats, "repeating the header"),
        (footer, "of totals or notes under the table"),
    ):
        if count:
            warnings.append(f"{name}: left out {count} row{'s' * (count > 1)} {what}")
    columns = [
        (" ".join(_header_text(title).split()), cells)
        for title, cells in zip_longest(header, zip_longest(*body, fillvalue=""), fillvalue=())
        if _has_content(cells) or (cells and _has_content([title or ""]))
    ]
    if not columns:
        return None
    return RawTable(name, distinct_names([title for title, _ in columns]), [cells for _, cells in columns])


def distinct_names(names: Sequence[str]) -> list[str]:
    """The names, numbered where they are blank or differ only in case, as SQL needs."""
    taken: dict[str, str] = {}
    for position, name in enumerate(names, 1):
        base = candidate = name.replace("\0", "") or f"Column {position}"
        copy = 1
        while candidate.lower() in taken:
            copy += 1
            candidate = f"{base} {copy}"
        taken[candidate.lower()] = candidate
    return list(taken.values())


def _header_text(title: Any) -> str:
    if isinstance(title, float) and title.is_integer():
        return str(int(title))
    return "" if title in ((), None) else str(title)


def _has_content(cells: Row) -> bool:
    return any(cell.strip() if isinstance(cell, str) else cell is not None for cell in cells)


def _filled(row: Row) -> int:
    """Distinct cells, so that a title merged across the sheet counts once."""
    return len({cell for cell in row if _has_content([cell])})


def _header_position(rows: Sequence[Row]) -> int:
    """The first row of names that is about as wide as the table."""
    widths = [_filled(row) for row in rows]
    usual = sorted(widths)[len(widths) * 3 // 4]
    for position, row in enumerate(rows[:-1]):
        below = rows[position + 1]
        is_caption = widths[position] < usual and _is_names(below) and widths[position + 1] >= usual
        is_label = any(isinstance(cell, str) and cell.rstrip().endswith(":") for cell in row)
        if 2 * widths[position] > usual and not (is_caption and (is_label or widths[position] < usual - 1)):
            return position
    return 0


def _is_names(row: Row) -> bool:
    return all(isinstance(cell, str) and _WORD.search(cell) for cell in row if _has_content([cell]))


def _drop_footer(body: list[Row], width: int) -> int:
    before = len(body)
    while len(body) > 1:
        first = str(next(cell for cell in body[-1] if _has_content([cell]))).strip()
        filled = _filled(body[-1])
        is_note = filled == 1 < width and (_PAGE_NOTE.match(first) or (width > 2 and len(first.split()) > 5))
        is_total = _TOTAL.fullmatch(first) and not _is_names_beyond_first(body[-1])
        if not (is_note or is_total):
            break
        body.pop()
    return before - len(body)


def _is_names_beyond_first(row: Row) -> bool:
    """A firm called Total has a town beside it; a row of totals has only numbers."""
    texts = [cell for cell in row if isinstance(cell, str) and cell.strip()]
    return any(not re.search(r"\d", text) and text != texts[0] for text in texts)
