"""What a file's cells leave unsaid: the order of day and month, the decimal mark, and the year."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from quoth.errors import SourceError
from quoth.formats.sheets.cells import SAMPLE_CELLS, TypedColumn, typed_column
from quoth.formats.sheets.layout import distinct_names
from quoth.formats.sheets.periods import period_header
from quoth.formats.sheets.raw import RawTable
from quoth.formats.sheets.spellings import NO_YEAR, split_weekday
from quoth.formats.sheets.years import find_years
from quoth.language.weekdays import weekday_number
from quoth.types.sheet import CellType, Sheet

MIN_ORDERED_DATES = 5
"""Five dates fall in order by chance once in 120 times."""


def typed_sheets(path: Path, tables: Sequence[RawTable], *, refuse: bool) -> tuple[Sheet, ...]:
    """The tables with typed cells.

    A column that could be read in two ways raises SourceError if `refuse`, and otherwise stays as text.
    """
    for table in tables:
        for raw, header in zip(table.columns, distinct_names(table.headers), strict=True):
            raw.header = header
    typed = [[typed_column(column) for column in table.columns] for table in tables]
    demanded: dict[CellType, set[int]] = {}
    for column in (column for columns in typed for column in columns):
        demanded.setdefault(column.type, set()).update(column.conventions())
    for table, columns in zip(tables, typed, strict=True):
        for column in columns:
            if doubt := _settle(table, column, demanded[column.type]):
                if refuse and NO_YEAR not in str(next(iter(column.readings.values()))):
                    raise SourceError(path, f"{table.name}, column {doubt}, or save the sheet as .xlsx")
                table.warnings.append(f"kept as text: {doubt}")
    known = [day for columns in typed for column in columns for day in _dates(column)]
    known = [day for day in known if day.year > int(NO_YEAR)]
    return tuple(_sheet(path, table, columns, known) for table, columns in zip(tables, typed, strict=True))


def _settle(table: RawTable, column: TypedColumn, elsewhere: set[int]) -> str | None:
    """The column's own cells decide, then the file's other columns. Where none do, this says why."""
    readings = column.readings.items()
    unclear = next((t for t, r in readings if r.first != r.second and None not in (r.first, r.second)), None)
    demanded = column.conventions() or elsewhere
    reason = ""
    if unclear is not None and not demanded and column.type is CellType.DATE:
        demanded, reason = _in_order(column), ", as only then are its dates in order"
    is_usual = column.type is CellType.NUMBER and table.decimal_mark and not demanded
    if unclear is None or len(demanded) == 1 or is_usual:
        column.settle(convention := min(demanded, default=0))
        if unclear is not None and column.type is CellType.DATE:
            table.account.append(f"{column.raw.header} has the {('day', 'month')[convention]} first{reason}")
        return None
    found = column.readings[unclear]
    either = f"{found.first} or {found.second}".replace(f"{NO_YEAR}-", "")
    fix = "write dates as 2027-03-17" if column.type is CellType.DATE else "drop the thousands separators"
    return f"{column.raw.header}: {unclear} is ambiguous, as it could be {either}; {fix}"


def _in_order(column: TypedColumn) -> set[int]:
    """The conventions under which a column's dates run forwards, if they are too many to do so by chance."""
    readings = list(column.readings.values())
    both = [str(r.first) for r in readings], [str(r.second) for r in readings]
    return {n for n, days in enumerate(both) if len(days) >= MIN_ORDERED_DATES and days == sorted(days)}


def _dates(column: TypedColumn) -> list[date]:
    values = list(column.values.values())[:SAMPLE_CELLS] if column.type is CellType.DATE else []
    return [date.fromisoformat(str(value)[:10]) for value in values]


def _sheet(path: Path, table: RawTable, columns: Sequence[TypedColumn], known: Sequence[date]) -> Sheet:
    dated = [column for column in columns if column.type is CellType.DATE]
    if yearless := [c for c in dated if any(str(value).startswith(NO_YEAR) for value in c.values.values())]:
        own = [day for column in dated for day in _dates(column) if day.year > int(NO_YEAR)]
        _add_years(path, table, yearless, own or known)
    finished = [column.finished() for column in columns]
    for column, _ in finished:
        if column.mixed:
            table.warnings.append(f"comparisons skip {column.name} where it is no {column.type}")
    account = tuple(dict.fromkeys(table.account + [line[0].upper() + line[1:] for line in table.warnings]))
    return Sheet(table.name, tuple(c for c, _ in finished), tuple(cells for _, cells in finished), account)


def _add_years(path: Path, table: RawTable, columns: Sequence[TypedColumn], known: Sequence[date]) -> None:
    weekdays = next((c.cells for c in table.columns if period_header(c.cells[:SAMPLE_CELLS]) == "Day"), None)
    days = []
    for row in range(len(table.columns[0].cells)):
        for column in columns:
            text = column.texts[column.raw.cells[row]]
            if (value := str(column.values.get(text))).startswith(NO_YEAR):
                weekday = split_weekday(str(text))[0]
                if weekday is None and weekdays and column is columns[0]:
                    weekday = weekday_number(str(weekdays[row]))
                days.append((date.fromisoformat(value[:10]), weekday))
    titles = [
        *reversed(table.titles),
        *(column.raw.header for column in columns),
        table.name,
        table.term,
        path.stem,
    ]
    years = find_years(days, known, titles, date.fromtimestamp(path.stat().st_mtime))
    for column in columns:
        column.year_assumed = years.is_assumed
        for text, cell in list(column.values.items()):
            if (value := str(column.values.pop(text))).startswith(NO_YEAR):
                day = years.place(date.fromisoformat(value[:10]))
                cell = f"{day}{value[10:]}" if day else None
            if cell:
                column.values[text] = cell
    names = " and ".join(column.raw.header for column in columns)
    said = f"no year in {names}; {years.first.year} is taken, as {years.reason}"
    if years.is_assumed:
        table.warnings.append(f"{said}; put the year in the file's name if it is another")
    else:
        table.account.append(f"There is {said}")
