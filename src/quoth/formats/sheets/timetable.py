"""Timetables with days, hours or rooms across the top, as one row for each class."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from quoth.formats.sheets.periods import is_value, period, period_header
from quoth.formats.sheets.ranges import time_range
from quoth.formats.sheets.raw import RawColumn, RawTable, Spanned
from quoth.formats.sheets.spellings import read_number, written

SAMPLE_CELLS = 50
MAX_PAUSE_MINUTES = 20
"""Between two slots that one merged cell covers."""

_PLACE = re.compile(r"(room|hall|lab|track|group|section|raum|gruppe|aula|sala|gruppo|grupo) \S{1,8}", re.I)
_TICK = re.compile(r"\W*|[xynpa]|yes|no|true|false|present|absent", re.IGNORECASE)
_NOTHING = re.compile(r"[\W_]*")

Slot = tuple[tuple[str, str], ...]
"""What a column's headers say of its cells, such as `(("Day", "Monday"), ("Time", "9-10"))`."""
Record = dict[str, Any]


def unpivot(table: RawTable, header_parts: Sequence[Sequence[str]]) -> None:
    """If the table is such a timetable, give it a row for each cell that is not empty."""
    slots = _slots(table, header_parts)
    across = sorted(n for fields in slots.values() for n in fields.values())
    sample = [written(cell) for n in across for cell in table.columns[n].cells[:SAMPLE_CELLS] if cell != ""]
    # Numbers and ticks under days are a register or a tally, whose columns are asked about by name.
    if len(slots) < 2 or 2 * sum(bool(read_number(t) or _TICK.fullmatch(t)) for t in sample) >= len(sample):
        return
    down = {_down_header(column): column for column in table.columns[: across[0]]}
    beside = {column.header: column for column in table.columns[across[-1] + 1 :]}
    kinds = list(dict.fromkeys(kind for slot in slots for kind, _ in slot))
    entry = "Time" if 2 * sum(map(is_value, sample)) > len(sample) else "Class"
    names = [name or entry for name in dict.fromkeys(name for fields in slots.values() for name in fields)]
    headers = [*kinds, *down] if "Time" in down and len(down) == 1 else [*down, *kinds]
    headers += [*names, *beside]
    if len(set(headers)) < len(headers) or len(down) + len(beside) < len(table.columns[: across[0]]):
        return
    records = _joined(_records(table, slots, down, beside, entry))
    if headers[0] in kinds:
        order = {slot: n for n, slot in enumerate(slots)}
        records.sort(key=lambda record: order.get(record["\0slot"], 0))
    table.left_out(across[-1] - across[0] + 1 - len(across), "column", "between the slots")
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
    places = {n: place for n, header in enumerate(table.headers) if (place := _PLACE.fullmatch(header))}
    if not slots and len({place[1].lower() for place in places.values()}) == 1:
        keys = table.columns[: min(places)]
        if any(period_header(column.cells[:SAMPLE_CELLS]) in ("Time", "Day") for column in keys):
            return {((place[1].capitalize(), place[0]),): {"": n} for n, place in places.items()}
    return slots


def _down_header(column: RawColumn) -> str:
    """The corner of a timetable is often empty, or names both of its sides."""
    kind = period_header(column.cells[:SAMPLE_CELLS])
    return kind if kind in ("Day", "Time") or (kind and not column.header) else column.header


def _records(
    table: RawTable,
    slots: dict[Slot, dict[str, int]],
    down: dict[str, RawColumn],
    beside: dict[str, RawColumn],
    entry: str,
) -> list[Record]:
    records: list[Record] = []
    for row in range(len(table.columns[0].cells)):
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
