"""The type of each column, and its cells in that type's one spelling."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from itertools import pairwise
from typing import Any

from quoth.formats.sheets.ranges import AFTERNOON_HOURS
from quoth.formats.sheets.raw import RawColumn
from quoth.formats.sheets.spellings import (
    DATE_HEADER,
    TIME_HEADER,
    Readings,
    read_date,
    read_number,
    read_time,
    whole_if_possible,
    written,
)
from quoth.types.sheet import Cell, CellType, Column

MIN_TYPED_SHARE = 0.6
"""Of a column's distinct cells; the rest are remarks such as `TBC` or `free`."""
SAMPLE_CELLS = 200
"""Enough to rule a type out without reading a million cells."""

SERIAL_EPOCH = datetime(1899, 12, 30)

_BLANKS = frozenset({"", "--", "–", "—", "n/a", "#n/a", "\\n"})
_NO_VALUE = frozenset({"-", "null", "nan", "nat"})
"""Empty among numbers and dates. Among words they are words: Nan is a name."""
_PLACEHOLDERS = _NO_VALUE | {"tbc", "tbd", "tba", "?", "na", "none", "unknown"}
_CODE_HEADER = re.compile(r"phone|\btel\b|telef|mobile|\bfax\b|isbn|post ?code|\bzip\b|version", re.I)
_OUTLINE_HEADER = re.compile(
    r"(sec(tion)?|ch(apter)?|unit|lesson|lecture|exercise|problem|question|item|task|topic|reading|module|no|id"
    r"|abschnitt|kapitel|aufgabe|sezione|capitolo|sección|capítulo|§|#)s?\.?( (no|number|#)\.?)?",
    re.IGNORECASE,
)
_OUTLINE = re.compile(r"\d{1,2}(\.\d{1,2}){1,3}")
_FORMULA_ERROR = re.compile(r"#(DIV/0|VALUE|REF|NAME|NUM|NULL)[!?]")
_MONEY_HEADER = re.compile(r"amount|total|balance|\bper\b|[€$£]", re.I)
_SERIAL_HEADER = re.compile(r"\b(date|due|deadline|datum|fecha|scadenza)\b", re.I)
_ADDRESS = re.compile(
    r"(?:https?://|www\.)\S|#[a-z][\w-]*$|[\w./-]+/[\w.-]+\.(?:html?|pdf|[qR]?md|ipynb|pptx)$"
)
_TEXT_GUARD = re.compile(r"""="(.*)"|'([-+=@\d].*)""")
_INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\u200e\u200f\u00ad\ufeff"))
_FULL_WIDTH = {
    ord(wide): narrow for wide, narrow in zip("０１２３４５６７８９．", "0123456789.", strict=True)
}


@dataclass(slots=True)
class TypedColumn:
    """One column, while the file's conventions for dates and numbers are settled."""

    raw: RawColumn
    type: CellType
    texts: dict[Any, Cell]
    """Each distinct cell, tidied."""
    readings: dict[Cell, Readings] = field(default_factory=dict)
    """What each text that is of the type may mean."""
    values: dict[Cell, Cell] = field(default_factory=dict)
    """What it does mean, once `settle` has been called."""
    year_assumed: bool = False

    def conventions(self) -> set[int]:
        """Which conventions some cell demands: 0 for the first and 1 for the second."""
        return {int(r.first is None) for r in self.readings.values() if r.first is None or r.second is None}

    def settle(self, convention: int) -> None:
        """Read every cell by one convention, or by the other where it means nothing under that."""
        for text, found in self.readings.items():
            chosen, other = (found.second, found.first) if convention else (found.first, found.second)
            value = other if chosen is None else chosen
            self.values[text] = str(value).removesuffix(" 00:00") if self.type is CellType.DATE else value

    def finished(self) -> tuple[Column, list[Cell]]:
        """The column as it is stored, and its cells."""
        kind, values = self.type if self.values else CellType.TEXT, self.values
        if kind is CellType.DATE and any(" " in str(value) for value in values.values()):
            kind = CellType.DATETIME
        others: dict[Cell, str] = {
            text: str(text) for text in self.texts.values() if text is not None and text not in values
        }
        # A dash is an empty cell, except in a list of signs.
        has_signs = "-" in others and not others.keys().isdisjoint("+*/")
        empty = _NO_VALUE if values else () if has_signs else ("-",)
        others = {text: shown for text, shown in others.items() if shown.lower() not in empty}
        shown = {cell: values.get(text, others.get(text)) for cell, text in self.texts.items()}
        sample = list(others.values())[:SAMPLE_CELLS]
        column = Column(
            self.raw.header,
            kind,
            next((found.unit for found in self.readings.values() if found.unit and values), ""),
            mixed=bool(values and others),
            references=self.raw.references,
            is_link=not values and 2 * sum(bool(_ADDRESS.match(text)) for text in sample) > len(sample),
            year_assumed=self.year_assumed,
            part_of=self.raw.part_of,
        )
        return column, [shown[cell] for cell in self.raw.cells]


def typed_column(column: RawColumn) -> TypedColumn:
    """The column with the type that most of its distinct cells have."""
    header = column.header
    texts = {cell: _tidy(cell) for cell in dict.fromkeys(column.cells)}
    if _SERIAL_HEADER.search(header) and not _MONEY_HEADER.search(header):
        texts = _without_serials(texts)
    values = [
        v for v in dict.fromkeys(texts.values()) if v is not None and str(v).lower() not in _PLACEHOLDERS
    ]
    if not values or column.is_text or _CODE_HEADER.search(header) or _is_outline(header, values):
        return TypedColumn(column, CellType.TEXT, texts)
    expects_date = bool(DATE_HEADER.search(header)) and not _MONEY_HEADER.search(header)
    readers: dict[CellType, Callable[[str], Readings | None]] = {
        CellType.DATE: partial(read_date, expected=expects_date),
        CellType.TIME: _time_reader(header, values[:SAMPLE_CELLS]),
        CellType.NUMBER: read_number,
    }
    for kind, reader in readers.items():
        sample = [_apply(reader, kind, value) for value in values[:SAMPLE_CELLS]]
        if sum(map(bool, sample)) < MIN_TYPED_SHARE * len(sample):
            continue
        readings: dict[Cell, Readings] = {v: found for v in values if (found := _apply(reader, kind, v))}
        # Among numbers, `007` or `12B` shows that all of them are codes, and two units that none compares.
        is_code = kind is CellType.NUMBER and any(str(v)[0].isdigit() for v in values if v not in readings)
        if 2 * sum(found.unit == "%" for found in readings.values()) < len(readings):
            readings = {v: found for v, found in readings.items() if found.unit != "%"}  # A rate among marks.
        units = {found.unit.rstrip("s") for found in readings.values()} - {""}
        if len(readings) >= MIN_TYPED_SHARE * len(values) and not is_code and len(units) < 2:
            return TypedColumn(column, kind, texts, readings)
    return TypedColumn(column, CellType.TEXT, texts)


def _tidy(cell: Any) -> Cell:
    if isinstance(cell, str):
        if not cell.isascii() or "\0" in cell:
            cell = unicodedata.normalize("NFC", cell).translate(_INVISIBLE).translate(_FULL_WIDTH)
        text = " ".join(cell.split())
        if text[:1] in "='" and (guarded := _TEXT_GUARD.fullmatch(text)):
            text = guarded[1] or guarded[2] or ""
        return None if text.lower() in _BLANKS or _FORMULA_ERROR.fullmatch(text) else text
    if isinstance(cell, float):
        return whole_if_possible(float(f"{cell:.15g}")) if math.isfinite(cell) else None
    return cell if cell is None or isinstance(cell, int) else written(cell)


def _without_serials(texts: dict[Any, Cell]) -> dict[Any, Cell]:
    """Dates that lost their format show as the number of days since 1899."""
    days = {cell: str(text) for cell, text in texts.items() if text is not None}
    if not all(re.fullmatch(r"[2-6]\d{4}(\.\d+)?", text) for text in days.values()):
        return texts
    return texts | {cell: _tidy(SERIAL_EPOCH + timedelta(float(text))) for cell, text in days.items()}


def _is_outline(header: str, values: Sequence[Cell]) -> bool:
    """Whether these number the parts of a book, where 1.10 comes after 1.9 and is not 1.1."""
    texts = [str(value) for value in values[:SAMPLE_CELLS]]
    if not all(_OUTLINE.fullmatch(text) or text.isdecimal() for text in texts):
        return False
    if _OUTLINE_HEADER.fullmatch(header):
        return any(text.count(".") > 1 or ("." in text and text.endswith("0")) for text in texts)
    steps = pairwise(text.partition(".") for text in texts)
    return any(a[0] == b[0] and (a[2], b[2]) == ("9", "10") for a, b in steps)


def _apply(reader: Callable[[str], Readings | None], kind: CellType, value: Cell) -> Readings | None:
    if isinstance(value, str) or kind is CellType.DATE:
        return reader(str(value))
    return Readings(value, value) if kind is CellType.NUMBER else None


def _time_reader(header: str, sample: Sequence[Cell]) -> Callable[[str], Readings | None]:
    """Under "Start", `9.30` is a time and a `2:00` beside it is after noon. But `10.57` is a sprinter's."""
    texts = [str(value) for value in sample]
    is_timetable = bool(TIME_HEADER.search(header)) and all(
        read_time(text, dotted=True) and text[-1] in "05" for text in texts
    )
    hours = {int(re.split(r"\D", text)[0]) for text in texts} if is_timetable else set()
    is_half_day_clock = bool(hours) and 8 <= max(hours) <= 12 and min(hours) > 0

    def read(text: str) -> Readings | None:
        is_afternoon = is_half_day_clock and text[1:2] in (":", ".") and int(text[0]) in AFTERNOON_HOURS
        found = read_time(f"{text} pm" if is_afternoon else text, dotted=is_timetable)
        return Readings(found, found) if found else None

    return read
