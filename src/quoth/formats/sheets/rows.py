"""Rows that are not records (totals, notes and headings), and cells left empty to mean "as above"."""

import math
import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import Any

from quoth.formats.sheets.periods import is_value, period_header
from quoth.formats.sheets.raw import RawColumn, RawTable, Row, Withheld, at, filled
from quoth.formats.sheets.spellings import read_number, written

LABEL_COLUMNS = 3
"""The word "Total" is looked for in so many columns from the left."""
SAMPLE_CELLS = 50

_TOTAL_WORD = r"(?:grand |sub[- ]?)?total[ei]?s?|sum|(?:zwischen|gesamt)?summe|gesamt|suma"
_TOTAL = re.compile(rf"(?:{_TOTAL_WORD}):?", re.IGNORECASE)
_MAYBE_TOTAL = re.compile(rf"\b(?:{_TOTAL_WORD})\b", re.IGNORECASE)
_AVERAGE = re.compile(r"(class )?(average|mean|median):?|durchschnitt|promedio", re.IGNORECASE)
_PAGE_NOTE = re.compile(
    r"#|```|\*|\(?\d+ rows?\b|(notes?|source|exported|generated|last updated|page)\b", re.I
)
_DITTO = frozenset({'"', "''", "”", "“", "„", "〃", "ditto", "Ditto", "-do-", '-"-', "same as above", "s.o."})
_GROUP_HEADER = re.compile(
    r"(\w+ )?(week|wk|month|module|unit|block|part|term|semester|woche|kw|modulo?|settimana|semana)"
    r"( ?(no|nr|number|#))?\.?",
    re.IGNORECASE,
)
_BREAK = re.compile(r"\b(break|holidays?|recess|vacation|no (class|lecture)e?s?|ferien)\b", re.IGNORECASE)


def without_totals(table: RawTable, body: list[Row], width: int) -> list[Row]:
    """The rows that are not totals, subtotals or notes under the table."""
    notes = 0
    while len(body) > notes + 1 and _is_note(body[-1 - notes], width):
        notes += 1
    body = body[: len(body) - notes]
    labels = {cell for row in body for cell in row[:LABEL_COLUMNS]}
    labels = {cell for cell in labels if isinstance(cell, str) and _MAYBE_TOTAL.search(cell)}
    kept: list[Row] = []
    since = 0
    for position, row in enumerate(body):
        is_labelled = bool(labels) and not labels.isdisjoint(row[:LABEL_COLUMNS])
        is_last = position == len(body) - 1
        if kept and (is_labelled or is_last) and _is_total(row, is_labelled, kept, since):
            since = len(kept)
        else:
            kept.append(row)
    table.left_out(len(body) - len(kept), "row", "of totals")
    table.left_out(notes, "row", "of notes under the table")
    return kept


def _is_note(row: Row, width: int) -> bool:
    first = written(next(cell for cell in row if cell != ""))
    if _AVERAGE.fullmatch(first):
        return filled(row) > 1 and all(is_value(cell) for cell in row if cell not in ("", first))
    # A line with a figure, such as the exam's date, is worth more as a row than it harms.
    is_prose = row[0] != "" and len(first.split()) > 5 and not re.search(r"\d", first)
    return filled(row) == 1 < width and bool(_PAGE_NOTE.match(first) or (width > 2 and is_prose))


def _is_total(row: Row, is_labelled: bool, above: Sequence[Row], since: int) -> bool:
    """A firm called Total has a town beside it, and the film Total Recall has a year that is no sum."""
    words = {cell for cell in row if cell != "" and not is_value(cell)}
    if len(words) == 1 and _TOTAL.fullmatch(*words):
        return True
    numbers = {n: number for n, cell in enumerate(row) if (number := _number(cell))}
    if not numbers or not (is_labelled or (not words and row[0] == "" and len(above) > 2)):
        return False
    agreeing = [
        any(
            math.isclose(number, sum(_number(at(other, n)) for other in rows))
            for rows in (above[since:], above)
        )
        for n, number in numbers.items()
    ]
    return any(agreeing) if is_labelled else all(agreeing)


def _number(cell: Any) -> float:
    found = read_number(written(cell))
    return float((found.first or found.second or 0) if found else 0)


def take_headings(body: list[Row], width: int) -> tuple[list[Row], list[str]]:
    """The rows without those that head a group of them, and each row's heading if there are any."""
    if width < 2 or filled(body[0]) != 1 or body[0][0] == "":
        return body, []
    is_heading = [filled(row) == 1 and row[0] != "" for row in body]
    headings = [row[0] for row, heads in zip(body, is_heading, strict=True) if heads]
    others = [row[0] for row, heads in zip(body, is_heading, strict=True) if not heads and row[0] != ""]
    # A row whose other cells are merely empty looks like its neighbours, and a heading does not.
    is_merged = all(len(row) > 1 for row, heads in zip(body, is_heading, strict=True) if heads)
    stands_out = _look(headings) != _look(others[:SAMPLE_CELLS]) or all(map(_is_numbered, headings))
    if not 2 <= len(headings) <= len(body) / 2 or not (is_merged or stands_out):
        return body, []
    rows, labels, label = [], [], ""
    for row, heads, next_heads in zip(body, is_heading, [*is_heading[1:], True], strict=True):
        if heads and not next_heads:
            label = written(row[0])
        else:
            rows.append(row)
            labels.append("" if heads else label)
    return rows, labels


def _look(cells: Sequence[Any]) -> tuple[str | None, bool, bool]:
    is_numeric = 2 * sum(map(is_value, cells)) > len(cells)
    return period_header(cells), is_numeric, all(str(cell).isupper() for cell in cells)


def _is_numbered(heading: Any) -> bool:
    return bool(
        re.match(r"(part|unit|module|block|section) (\d+|[IVX]+|[A-F])\b", str(heading), re.IGNORECASE)
    )


def place_banners(table: RawTable) -> None:
    """Move a lone remark such as "Easter break" from the numbers or dates to the column of topics."""
    first, *others = table.columns
    if len(others) < 2 or 2 * sum(map(is_value, sample := _sample(first))) <= len(sample):
        return
    texts = [column for column in others if not any(map(is_value, _sample(column)))]
    remarks = {cell for cell in set(first.cells) if isinstance(cell, str) and cell[:3].isalpha()}
    rows = [
        n
        for n, cell in enumerate(first.cells)
        if cell in remarks and all(column.cells[n] in ("", cell) for column in others) and not is_value(cell)
    ]
    if rows and texts:
        topics = max(texts, key=lambda column: len(set(column.cells)))
        banners = {n: first.cells[n] for n in rows}
        for column in table.columns:
            column.cells = cells = list(column.cells)
            for n, banner in banners.items():
                cells[n] = banner if column is topics else Withheld()


def _sample(column: RawColumn) -> list[Any]:
    return [cell for cell in column.cells[:SAMPLE_CELLS] if cell != ""]


def fill_down(table: RawTable) -> None:
    """Repeat a value that is written only on the first row of its group, or stood for by ditto marks."""
    outer: RawColumn | None = None
    is_leading = True
    for column in table.columns:
        cells = before = column.cells
        if not _DITTO.isdisjoint(cells[1:]) and cells[0] not in _DITTO:
            cells = list(cells)
            for n in range(1, len(cells)):
                cells[n] = cells[n - 1] if cells[n] in _DITTO else cells[n]
        column.cells = cells
        if "" in cells and (is_leading or _GROUP_HEADER.fullmatch(column.header)):
            column.cells = _filled_down(table, column, outer)
        if column.cells is not before:
            table.account.append(f"{column.header or 'The first column'} is filled down")
        sample = _sample(column)
        if is_leading and len(list(groupby(sample))) < len(sample) * 0.8:
            outer = column
        else:
            is_leading = is_leading and outer is not None and period_header(sample) is not None


def _filled_down(table: RawTable, column: RawColumn, outer: RawColumn | None) -> Sequence[Any]:
    cells = column.cells
    starts = [n for n, cell in enumerate(cells) if cell != ""]
    if (
        not starts
        or len(table.columns) < 2
        or any(cells[a] == cells[b] for a, b in pairwise(starts[:2]) if b == a + 1)
    ):
        return cells
    bounds = {n for n in range(1, len(cells)) if outer and outer.cells[n] != outer.cells[n - 1]}
    names_groups = bool(_GROUP_HEADER.fullmatch(column.header))
    is_period = period_header(cells[n] for n in starts[:SAMPLE_CELLS]) in ("Day", "Date", "Week")
    if not names_groups:
        is_nested = bounds <= set(starts) and (outer is None or is_period)
        if starts[0] or not is_nested:
            return cells
    continued = sum(b > a + 1 for a, b in pairwise([*starts, len(cells)]))
    is_habit = 2 * continued >= len(starts) and (continued > 1 or names_groups or is_period)
    if not is_habit and not (names_groups or (is_period and continued > 1)):
        if outer is None and column.header and continued > 1:
            table.account.append(f"{column.header} is not filled down, as most rows have their own")
        return cells
    result, value = list(cells), ""
    for n, cell in enumerate(cells):
        if cell != "" or n in bounds or isinstance(cell, Withheld):
            value = cell
        # Where gaps are the exception, a holiday or a last row such as the exam is in no group.
        elif is_habit or (n < starts[-1] and not any(_BREAK.search(str(c.cells[n])) for c in table.columns)):
            result[n] = value
    return cells if result == list(cells) else result
