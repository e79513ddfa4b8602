"""Timetables with days, hours or rooms across the top, as one row for each class."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from quoth.formats.sheets.layout import distinct_names
from quoth.formats.sheets.periods import is_value, period, period_header
from quoth.formats.sheets.ranges import time_range
from quoth.formats.sheets.raw import RawColumn, RawTable, Spanned
from quoth.formats.sheets.spellings import read_number, written

SAMPLE_CELLS = 50
MAX_ROWS_A_SLOT = 3
MAX_PAUSE_MINUTES = 20
"""Between two slots that one merged cell covers."""

_PLACE = re.compile(
    r"(?i:(room|hall|lab|track|group|section|raum|gruppe|aula|sala|gruppo|grupo)) [A-Z\d][A-Z\d.-]{0,7}"
    r"|[A-Z]{1,5}(?:-\d{0,3}[A-Z]?|[- ]?\d{2,4}[A-Z]?)"
)
_PAUSE = re.compile(r"(lunch|tea|coffee|short)? ?(break|recess|pause)?(?<=\w)", re.IGNORECASE)
_INITIALS = re.compile(r",(M,)(Tu?,)?(W,)(Th?,|R,)?(F,)")
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")
_TICK = re.compile(r"\W*|[xynpa]|yes|no|true|false|present|absent", re.IGNORECASE)
_NOTHING = re.compile(r"[\W_]*")

Slot = tuple[tuple[str, str], ...]
"""What a column's headers say of its cells, such as `(("Day", "Monday"), ("Time", "9-10"))`."""
Record = dict[str, Any]


def unpivot(table: RawTable, header_parts: Sequence[Sequence[str]]) -> None:
    """If the table is such a timetable, give it a row for each cell that is not empty."""
    slots = _slots(table, _spelt_out(header_parts))
    across = sorted(n for fields in slots.values() for n in fields.values())
    sample = [written(cell) for n in across for cell in table.columns[n].cells[:SAMPLE_CELLS] if cell != ""]
    # Numbers and ticks under days are a register or a tally, whose columns are asked about by name.
    if len(slots) < 2 or 2 * sum(bool(read_number(t) or _TICK.fullmatch(t)) for t in sample) >= len(sample):
        return
    down = _down(table.columns[: across[0]])
    others = [column for n, column in enumerate(table.columns) if n > across[0] and n not in across]
    kept = [column for column in others if not _is_pause(column)]
    beside = dict(zip(distinct_names([column.header for column in kept]), kept, strict=True))
    kinds = list(dict.fromkeys(kind for slot in slots for kind, _ in slot))
    entry = period_header(sample) or ("Time" if 2 * sum(map(is_value, sample)) > len(sample) else "Class")
    names = [name or entry for name in dict.fromkeys(name for fields in slots.values() for name in fields)]
    headers = [*kinds, *down] if "Time" in down and len(down) == 1 else [*down, *kinds]
    headers += [*names, *beside]
    if len(set(headers)) < len(headers) or len(down) < across[0]:
        return
    is_simple = names == ["Class"] and not beside
    if is_simple and (details := _fold_details([table.columns[n] for n in across], list(down.values()))):
        headers.append("Details")
        for fields, cells in zip(slots.values(), details, strict=True):
            fields["Details"] = len(table.columns)
            table.columns.append(RawColumn("Details", cells))
        table.account.append("The rows under each class are its Details")
    records = _joined(_records(table, slots, down, beside, entry))
    if headers[0] in kinds:
        order = {slot: n for n, slot in enumerate(slots)}
        records.sort(key=lambda record: order.get(record["\0slot"], 0))
    table.left_out(len(others) - len(beside), "column", "with no class in it")
    table.columns = [RawColumn(header, [record.get(header, "") for record in records]) for header in headers]
    table.account.append(f"{' and '.join(kinds)} ran across the top; each filled slot is a row")


def _slots(table: RawTable, header_parts: Sequence[Sequence[str]]) -> dict[Slot, dict[str, int]]:
    """For each slot, the positions of its columns by what else their headers say, such as "Room"."""
    slots: dict[Slot, dict[str, int]] = {}
    for position, parts in enumerate(header_parts):
        said: dict[str, str] = {}
        rest = []
        for part in parts:
            while found := period(part):
                said[found[0]], part = found[1:]
            rest.append(part)
        if said:
            name = " ".join(filter(None, rest))
            if slots.setdefault(tuple(said.items()), {}).setdefault(name, position) != position:
                return {}
    names = Counter(name for fields in slots.values() for name in fields)
    if all(len(fields) == 1 for fields in slots.values()) and all(
        dict(slot).keys() != {"Day"} for slot in slots
    ):
        slots = {
            slot: {"": min(fields.values())} for slot, fields in slots.items()
        }  # "Period 1" adds nothing.
    elif any(count == 1 for count in names.values()):
        return {}
    return slots or _places(table)


def _places(table: RawTable) -> dict[Slot, dict[str, int]]:
    """Rooms or groups across the top, where the hours run down."""
    places = {n: place for n, header in enumerate(table.headers) if (place := _PLACE.fullmatch(header))}
    kinds = {(place[1] or "group or room").capitalize() for place in places.values()}
    keys = table.columns[: min(places, default=0)]
    if len(kinds) != 1 or "Time" not in (period_header(column.cells[:SAMPLE_CELLS]) for column in keys):
        return {}
    return {((min(kinds), place[0]),): {"": n} for n, place in places.items()}


def _is_pause(column: RawColumn) -> bool:
    """Whether it is empty, or says no more than LUNCH, perhaps a letter to a row."""
    letters = "".join(map(str, dict.fromkeys(column.cells)))
    return not letters or any(_PAUSE.fullmatch(text) for text in (column.header, letters))


def _spelt_out(header_parts: Sequence[Sequence[str]]) -> Sequence[Sequence[str]]:
    """With the days' names in place of a run of initials such as M, T, W, R, F."""
    headers = ",".join(" ".join(parts).replace(",", "") for parts in header_parts)
    if not (run := _INITIALS.search(f",{headers},")):
        return header_parts
    days = [(day,) for day, initial in zip(_DAYS, run.groups(), strict=True) if initial]
    first = run.string[: run.start()].count(",")
    return [*header_parts[:first], *days, *header_parts[first + len(days) :]]


def _down(columns: Sequence[RawColumn]) -> dict[str, RawColumn]:
    """The columns at the left, by header. A timetable's corner is often empty, or names both of its sides."""
    kinds = [period_header(column.cells[:SAMPLE_CELLS]) for column in columns]
    named: dict[str, RawColumn] = {}
    for kind, column in zip(kinds, columns, strict=True):
        is_clearer = kinds.count(kind) == 1 and (kind in ("Day", "Time") or not column.header)
        named[kind if kind and is_clearer else column.header or f"Column {len(named) + 1}"] = column
    return named


def _fold_details(columns: Sequence[RawColumn], down: Sequence[RawColumn]) -> list[list[str]] | None:
    """Where each day has two or three rows, as for subject, teacher and room: what the later ones say.

    The columns lose those rows, and the details of each of them are returned.
    """
    keys = zip(*(column.cells for column in down), strict=True)
    size, *others = {len(list(rows)) for _, rows in groupby(keys)} or {1}
    firsts = {cell for column in columns for cell in column.cells[::size]}
    later = {cell for column in columns for n, cell in enumerate(column.cells) if n % size} - {""}
    if others or size > MAX_ROWS_A_SLOT or not later or not firsts.isdisjoint(later):
        return None
    starts = range(0, len(columns[0].cells), size)
    details = [
        ["; ".join(filter(None, map(written, c.cells[n + 1 : n + size]))) for n in starts] for c in columns
    ]
    for column in (*down, *columns):
        column.cells = column.cells[::size]
    return details


def _records(
    table: RawTable,
    slots: dict[Slot, dict[str, int]],
    down: dict[str, RawColumn],
    beside: dict[str, RawColumn],
    entry: str,
) -> list[Record]:
    records: list[Record] = []
    for row in range(min(len(column.cells) for column in table.columns)):
        shared = {header: column.cells[row] for header, column in (down | beside).items()}
        count = len(records)
        for slot, fields in slots.items():
            cells = {name or entry: table.columns[n].cells[row] for name, n in fields.items()}
            if not all(_NOTHING.fullmatch(str(cell)) for cell in cells.values()):
                records.append(shared | dict(slot) | cells | {"\0slot": slot})
        if len(records) == count and any(shared[header] != "" for header in beside):
            records.append(shared | {"\0slot": ()})
    return records


def _joined(records: list[Record]) -> list[Record]:
    """A cell that is merged over several hours is one class."""
    joined: list[Record] = []
    latest: dict[tuple[Any, ...], Record] = {}
    for record in records:
        key = tuple(cell for header, cell in record.items() if header not in ("Time", "\0slot"))
        earlier = latest.get(key)
        if earlier and isinstance(record.get("Class"), Spanned):
            first, second = (time_range(written(r.get("Time")), expected=True) for r in (earlier, record))
            if earlier.get("Time") == record.get("Time"):
                continue
            if first and second and 0 <= _minutes(second.start) - _minutes(first.end) <= MAX_PAUSE_MINUTES:
                earlier["Time"] = f"{first.start}-{second.end}"
                continue
        joined.append(record)
        latest[key] = record
    return joined


def _minutes(clock: str) -> int:
    return 60 * int(clock[:2]) + int(clock[3:])
