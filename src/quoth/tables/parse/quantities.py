"""Conditions from numbers: which column each is about."""

from quoth.formats.sheets.spellings import whole_if_possible
from quoth.tables.parse.comparisons import TURNED, compared, comparison, on_scale, one_of
from quoth.tables.parse.reading import Reading
from quoth.tables.plan import Condition
from quoth.tables.schema.model import YEARS, Field, Kind
from quoth.tables.tag.mentions import Cue, Number, Operator
from quoth.types.sheet import CellType

_MINUTES_IN = dict.fromkeys(("hours", "hour", "hrs", "h", "ore", "stunden", "horas"), 60) | {"days": 24 * 60}


def add_numbers(reading: Reading) -> None:
    previous: Field | None = None
    for number in reading.all(Number):
        if number in reading.used or number.is_ordinal:
            continue
        sign, scale = comparison(reading, number)
        if number.optional and sign == "=" and not _has_unit(reading, number):
            continue
        scaled = on_scale(reading, ("duration",) if number.is_minutes else scale)
        column = _numbered_column(
            reading, number, sign, {c: merit for c, (merit, _) in scaled.items()}, previous
        )
        is_turned = scaled.get(column, (0, False))[1]
        amount = number.value
        if number.is_minutes:
            amount /= next((_MINUTES_IN[word] for word in column.words if word in _MINUTES_IN), 1)
        reading.use(number)
        reading.attach(number, [column])
        reading.plan.conditions.append(
            _numeric(reading, column, sign.translate(TURNED) if is_turned else sign, amount, number)
        )
        previous = column


def _numeric(reading: Reading, column: Field, sign: str, amount: float, number: Number) -> Condition:
    if column.kind is Kind.DATE:  # A year.
        bound = f"{amount + (sign in ('>', '<=')):04.0f}"
        if sign != "=":
            return compared(column, ">=" if ">" in sign else "<", bound, number)
        return Condition(column, f"{column.sql} GLOB ?", (f"{bound}-*",), f"{column.name} in {bound}", number)
    if column.type is CellType.TEXT:
        return one_of(column, [f"{amount:.10g}"], number)
    # Room for 40 is not exactly 40 seats.
    is_room_for = (
        sign == "=" and "capacity" in column.concepts and any(column in c.verbs for c in reading.cues)
    )
    return compared(column, ">=" if is_room_for else sign, whole_if_possible(amount), number)


def _has_unit(reading: Reading, number: Number) -> bool:
    touching = [m for m in reading.neighbours(number) if number.start == m.stop or number.stop == m.start]
    columns = [c for cue in touching if isinstance(cue, Cue) for c in cue.nouns if isinstance(c, Field)]
    return not reading.says(number.start, "determiners") and any(c.type is CellType.NUMBER for c in columns)


def _numbered_column(
    reading: Reading, number: Number, sign: str, merits: dict[Field, float], previous: Field | None
) -> Field:
    is_year = number.value.is_integer() and int(number.value) in YEARS
    numeric = [c for c in reading.fields if c.type is CellType.NUMBER or (is_year and c.kind is Kind.DATE)]
    if number.is_minutes:
        numeric = list(merits)
    near = [cue for cue in reading.neighbours(number) if isinstance(cue, Cue)]
    scores = {}
    for column in numeric:
        is_yearly = is_year and column.kind in (Kind.YEAR, Kind.DATE)
        # "Order 1042", "bus 12": the table's name introduces its key.
        is_key = (
            sign == "="
            and (column.position == 0 or "code" in column.concepts)
            and any(column.table in cue.nouns and cue.stop == number.start for cue in near)
        )
        is_range_end = column is previous and sign in ("=", "<=") and not near
        touching = any(
            column in cue.nouns and (cue.start == number.stop or cue.stop == number.start) for cue in near
        )
        merit = (
            reading.support(column, number)
            + merits.get(column, 0)
            + 0.6 * (is_yearly + is_key + is_range_end + touching)
        )
        if merit > 0.25 * any(cue.optional for cue in reading.cues) * (sign == "=") and (
            column.kind is not Kind.KEY or is_key or touching
        ):
            scores[column] = merit
    if not scores and sign != "=":
        scores = _by_elimination(reading, number)
    return reading.best(scores)[0]


def _by_elimination(reading: Reading, number: Number) -> dict[Field, float]:
    """With nothing to say what "under 10" measures: the only measure, or else the only price or age."""
    later = next(reading.beside(number, 1), None)
    measures = [
        c for c in reading.fields if c.is_measure and c.position is not None and "week" not in c.concepts
    ]
    choice = (
        measures
        if len(measures) == 1
        else [c for c in measures if c.kind is Kind.MONEY or "age" in c.concepts]
    )
    onward = [
        c
        for m in list(reading.beside(number, 1))[1:3]
        if isinstance(m, Cue)
        for c in m.nouns
        if c in measures
    ]
    if isinstance(later, Operator) and later.name in ("and", "to") and onward:  # "Between 5 and 10 km"
        choice = onward
    return dict.fromkeys(choice, 1.0) if len(choice) == 1 else {}
