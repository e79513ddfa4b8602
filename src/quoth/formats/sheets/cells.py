"""The type of each column, and its cells in that type's one spelling."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from functools import partial
from pathlib import Path
from typing import Any

from quoth.errors import SourceError
from quoth.formats.sheets.layout import RawTable
from quoth.formats.sheets.spellings import Readings, read_date, read_number, read_time, whole_if_possible
from quoth.types.sheet import Cell, CellType, Column, Sheet

MIN_TYPED_SHARE = 0.6
"""Of a column's distinct cells; the rest are remarks such as `TBC` or `free`."""
SAMPLE_CELLS = 200
"""Enough to rule a type out without reading a million cells."""

SERIAL_EPOCH = datetime(1899, 12, 30)

_BLANKS = frozenset({"", "-", "--", "–", "—", "n/a", "#n/a", "null", "\\n", "nan"})
_PLACEHOLDERS = frozenset({"tbc", "tbd", "tba", "?", "na", "none", "unknown"})
_TIME_HEADER = re.compile(
    r"\b(time|starts?|ends?|opens|closes|ora|orario|inizio|(uhr)?zeit|beginn|hora)\b", re.I
)
_CODE_HEADER = re.compile(r"phone|\btel\b|telef|mobile|\bfax\b|isbn|post ?code|\bzip\b|version", re.I)
_FORMULA_ERROR = re.compile(r"#(DIV/0|VALUE|REF|NAME|NUM|NULL)[!?]")
_DATE_HEADER = re.compile(r"\b(date|due|deadline|datum|fecha|scadenza)\b", re.I)
_MONEY_HEADER = re.compile(r"amount|total|balance|[€$£]", re.I)
_TEXT_GUARD = re.compile(r"""="(.*)"|'([-+=@\d].*)""")
_INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\u200e\u200f\u00ad\ufeff"))
_FULL_WIDTH = {
    ord(wide): narrow for wide, narrow in zip("０１２３４５６７８９．", "0123456789.", strict=True)
}


@dataclass(slots=True)
class _Reading:
    """One column, before the file's conventions for dates and numbers are settled."""

    header: str
    type: CellType
    texts: dict[Any, Cell]
    """Each distinct cell, tidied."""
    readings: dict[Cell, Readings] = field(default_factory=dict)

    def conventions(self) -> set[int]:
        """Which conventions some cell demands: 0 for the first and 1 for the second."""
        return {int(r.first is None) for r in self.readings.values() if r.first is None or r.second is None}


def typed_sheets(path: Path, tables: Sequence[RawTable], warnings: list[str]) -> tuple[Sheet, ...]:
    read = [[_read(*column) for column in zip(t.headers, t.cells, strict=True)] for t in tables]
    demanded: dict[CellType, set[int]] = {}
    for reading in (reading for readings in read for reading in readings):
        demanded.setdefault(reading.type, set()).update(reading.conventions())
    sheets = []
    for table, readings in zip(tables, read, strict=True):
        columns, cells = [], []
        for reading, raw in zip(readings, table.cells, strict=True):
            convention = _convention(path, table, reading, demanded[reading.type])
            column, values = _settled(reading, convention, table.references.get(reading.header))
            if column.mixed:
                warnings.append(f"{table.name}: comparisons skip {column.name} where it is no {column.type}")
            columns.append(column)
            cells.append([values[cell] for cell in raw])
        sheets.append(Sheet(table.name, tuple(columns), tuple(cells)))
    return tuple(sheets)


def _tidy(cell: Any) -> Cell:
    if isinstance(cell, str):
        if not cell.isascii() or "\0" in cell:
            cell = unicodedata.normalize("NFC", cell).translate(_INVISIBLE).translate(_FULL_WIDTH)
        text = " ".join(cell.split())
        if text[:1] in "='" and (guarded := _TEXT_GUARD.fullmatch(text)):
            text = guarded[1] or guarded[2] or ""
        return None if text.lower() in _BLANKS or _FORMULA_ERROR.fullmatch(text) else text
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return whole_if_possible(float(f"{cell:.15g}")) if math.isfinite(cell) else None
    if isinstance(cell, datetime):
        return (cell + timedelta(seconds=0.5)).isoformat(" ", "seconds")
    if isinstance(cell, timedelta):
        minutes = round(cell.total_seconds() / 60)
        return f"{minutes // 60:02}:{minutes % 60:02}"
    return cell.isoformat() if isinstance(cell, date | time) else cell


def _read(header: str, cells: Sequence[Any]) -> _Reading:
    texts = {cell: _tidy(cell) for cell in dict.fromkeys(cells)}
    if _DATE_HEADER.search(header) and not _MONEY_HEADER.search(header):
        texts = _without_serials(texts)
    values = [
        v for v in dict.fromkeys(texts.values()) if v is not None and str(v).lower() not in _PLACEHOLDERS
    ]
    readers: dict[CellType, Callable[[str], Readings | None]] = {
        CellType.DATE: read_date,
        CellType.TIME: partial(_time, dotted=_has_dotted_times(header, values)),
        CellType.NUMBER: read_number,
    }
    for kind, reader in readers.items() if values and not _CODE_HEADER.search(header) else ():
        sample = [_apply(reader, kind, value) for value in values[:SAMPLE_CELLS]]
        if sum(map(bool, sample)) < MIN_TYPED_SHARE * len(sample):
            continue
        readings: dict[Cell, Readings] = {v: found for v in values if (found := _apply(reader, kind, v))}
        # Among numbers, `007` or `12B` shows that all of them are codes, and two units that none compares.
        is_code = kind is CellType.NUMBER and any(str(v)[0].isdigit() for v in values if v not in readings)
        units = {found.unit.rstrip("s") for found in readings.values()} - {""}
        if len(readings) >= MIN_TYPED_SHARE * len(values) and not is_code and len(units) < 2:
            return _Reading(header, kind, texts, readings)
    return _Reading(header, CellType.TEXT, texts)


def _without_serials(texts: dict[Any, Cell]) -> dict[Any, Cell]:
    """Dates that lost their format show as the number of days since 1899."""
    days = {cell: str(text) for cell, text in texts.items() if text is not None}
    if not all(re.fullmatch(r"[2-6]\d{4}(\.\d+)?", text) for text in days.values()):
        return texts
    return texts | {cell: _tidy(SERIAL_EPOCH + timedelta(float(text))) for cell, text in days.items()}


def _apply(reader: Callable[[str], Readings | None], kind: CellType, value: Cell) -> Readings | None:
    if isinstance(value, str):
        return reader(value)
    return Readings(value, value) if kind is CellType.NUMBER else None


def _time(text: str, *, dotted: bool) -> Readings | None:
    found = read_time(text, dotted=dotted)
    return Readings(found, found) if found else None


def _has_dotted_times(header: str, values: Sequence[Cell]) -> bool:
    """`9.30` under "Start" is a time, but `10.57` under "Time" is a sprinter's."""
    sample = values[:SAMPLE_CELLS]
    return bool(_TIME_HEADER.search(header)) and all(
        read_time(str(v), dotted=True) and str(v)[-1] in "05" for v in sample
    )


def _convention(path: Path, table: RawTable, column: _Reading, elsewhere: set[int]) -> int:
    """The column's own cells decide, then the file's other columns. A guess is never made."""
    unclear = next(
        (
            text
            for text, r in column.readings.items()
            if r.first != r.second and None not in (r.first, r.second)
        ),
        None,
    )
    demanded = column.conventions() or elsewhere
    if unclear is None or len(demanded) == 1:
        return min(demanded, default=0)
    if column.type is CellType.NUMBER and table.decimal_mark and not demanded:
        return 0
    first, second = column.readings[unclear].first, column.readings[unclear].second
    fix = "write dates as 2027-03-17" if column.type is CellType.DATE else "drop the thousands separators"
    raise SourceError(
        path,
        f"{table.name}, column {column.header}: {unclear} is ambiguous, as it could be {first} or {second}; "
        f"{fix}, or save the sheet as .xlsx",
    )


def _settled(
    reading: _Reading, convention: int, references: tuple[str, str] | None
) -> tuple[Column, dict[Any, Cell]]:
    kind = reading.type
    typed: dict[Cell, Cell] = {}
    for text, found in reading.readings.items():
        chosen, other = (found.second, found.first) if convention else (found.first, found.second)
        typed[text] = other if chosen is None else chosen
    if kind is CellType.DATE:
        typed = {text: str(value).removesuffix(" 00:00") for text, value in typed.items()}
        if any(" " in str(value) for value in typed.values()):
            kind = CellType.DATETIME
    values = {
        cell: None if text is None else typed.get(text, str(text)) for cell, text in reading.texts.items()
    }
    mixed = bool(typed) and any(text is not None and text not in typed for text in reading.texts.values())
    unit = next((found.unit for found in reading.readings.values() if found.unit), "")
    return Column(reading.header, kind, unit, mixed, references), values
