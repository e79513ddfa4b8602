"""Cheapest, most, earliest and next."""

from datetime import datetime

from quoth.tables.parse.comparisons import on_scale, typed
from quoth.tables.parse.reading import Reading
from quoth.tables.parse.timing import time_sql
from quoth.tables.plan import Condition, Ranking, Unexplained
from quoth.tables.schema.model import TEMPORAL, Field, Kind, Table
from quoth.tables.schema.weekdays import weekdays_in
from quoth.tables.tag.mentions import Cue, Days, Number, Operator
from quoth.types.sheet import CellType

MAX_TAKEN = 100
"""In "the three cheapest"; a larger number is something else."""


def add_ranking(reading: Reading, now: datetime) -> None:
    """Run before numbers are read, as it takes the 3 of "top 3" for itself."""
    plan = reading.plan
    for operator in reading.operators("most", "least", "first", "last", "next", "previous", "upcoming"):
        if plan.ranking and operator.name in ("most", "least") and not operator.scale:
            raise Unexplained
        ranking = (
            _by_measure(reading, operator)
            if operator.name in ("most", "least")
            else _by_time(reading, operator, now)
        )
        reading.use(operator)
        if ranking:
            plan.ranking = ranking
            _add_places(reading, operator, ranking)
    for number in reading.all(Number):
        if (
            number.is_ordinal
            and number not in reading.used
            and not plan.ranking
            and 0 < number.value <= MAX_TAKEN
        ):
            plan.ranking = _by_time(
                reading, Operator(start=number.start, stop=number.stop, name="first"), now, number
            )
            if plan.ranking:
                plan.ranking.skip = int(number.value) - 1
                plan.ranking.said = f"number {number.value:g} in time"
            reading.use(number, 0.9)


def _add_places(reading: Reading, operator: Operator, ranking: Ranking) -> None:
    for number in reading.all(Number):
        touches = operator.start == number.stop or operator.stop == number.start
        if touches and not number.optional and not number.is_minutes and 1 < number.value <= MAX_TAKEN:
            reading.use(number)
            ranking.take, ranking.skip = (
                (1, int(number.value) - 1) if number.is_ordinal else (int(number.value), 0)
            )
            ranking.said += f" (number {number.value:g})" if number.is_ordinal else f" ({number.value:g})"


def _by_measure(reading: Reading, operator: Operator) -> Ranking:
    scaled = on_scale(reading, operator.scale)
    following = next(reading.beside(operator, 1), None)
    head = following if isinstance(following, Cue) and following.start == operator.stop else None
    scores = {
        column: merit
        for column in reading.fields
        if (column.is_measure or column in scaled or column.kind is Kind.YEAR)
        and (merit := scaled.get(column, (0, False))[0] + reading.support(column, operator))
        and (
            column in scaled
            or not operator.scale
            or any(isinstance(m, Cue) and m.score(column) for m in reading.neighbours(operator))
        )
    }
    descending = operator.name == "most"
    counted = [t for t in head.nouns if isinstance(t, Table)] if head and not operator.scale else []
    if not operator.scale and (not scores or (counted and not any(head and head.score(c) for c in scores))):
        if head and not counted and not head.verbs:
            raise Unexplained
        reading.plan.counted = counted[0] if counted else reading.plan.root
        reading.join(reading.plan.counted)
        reading.used |= {head} if head and counted else set()
        return Ranking((), descending, f"with the {'most' if descending else 'fewest'} rows")
    column = reading.best(scores)[0]
    descending ^= scaled.get(column, (0, False))[1]
    reading.join(column.table)
    # "The highest price" may be what is asked, unlike "has the highest price" and "costs the most".
    is_asked = (
        head and column in head.nouns and not any(reading.says(operator.start - n, "having") for n in (1, 2))
    )
    if not is_asked:
        reading.attach(operator, [column])
    _require(reading, column, operator)
    return Ranking(
        (column.sql,),
        descending,
        f"with the {'highest' if descending else 'lowest'} {column.name}",
        (column,),
    )


def _require(reading: Reading, column: Field, operator: Operator) -> None:
    reading.plan.conditions.append(
        Condition(column, f"{column.sql} IS NOT NULL{typed(column)}", (), "", operator)
    )


def _by_time(
    reading: Reading, operator: Operator, now: datetime, anchor: Number | None = None
) -> Ranking | None:
    mention = anchor or operator
    preference = {Kind.DATE: 0.15, Kind.WEEKDAY: 0.1, Kind.YEAR: 0.05}
    support = {c: reading.support(c, mention) for c in reading.fields if c.kind in TEMPORAL}
    chosen = reading.best({c: merit + preference.get(c.kind, 0) for c, merit in support.items()})[0]
    reading.join(chosen.table)
    name = (
        "previous"
        if operator.name == "last" and reading.has("past") and chosen.table.of_kind(Kind.DATE)
        else operator.name
    )
    day = (
        chosen
        if chosen.kind is not Kind.TIME
        else next(iter(chosen.table.of_kind(Kind.DATE) or chosen.table.of_kind(Kind.WEEKDAY)), None)
    )
    time = chosen if chosen.kind is Kind.TIME else next(iter(chosen.table.of_kind(Kind.TIME)), None)
    # "The earliest start" is about the time of day, and "the first class" about the day.
    said = reading.words[operator.start].text
    is_weekly = bool(day and day.kind is Kind.WEEKDAY and time)
    is_earliest_or_latest = name in ("first", "last") and said not in ("first", "last", "final")
    is_time_of_day = is_earliest_or_latest and (chosen.kind is Kind.TIME or is_weekly)
    if day and day.type is CellType.DATETIME:
        time = None
    columns = tuple(column for column in (None if is_time_of_day else day, time) if column)
    _require(reading, columns[0], operator)
    if name in ("next", "previous", "upcoming"):
        _from_now(reading, columns, operator, now, ahead=name != "previous")
    if name == "upcoming":
        return None
    ranking = Ranking(tuple(column.sql for column in columns), name in ("last", "previous"), name, columns)
    if columns[0].kind is Kind.WEEKDAY:
        _order_by_weekday(ranking, columns, now if name == "next" else None)
    return ranking


def _from_now(
    reading: Reading, columns: tuple[Field, ...], operator: Operator, now: datetime, *, ahead: bool
) -> None:
    first = columns[0]
    if first.kind is Kind.WEEKDAY or (first.kind is Kind.TIME and reading.all(Days)):
        return
    spellings = {CellType.DATE: "%Y-%m-%d", CellType.TIME: "%H:%M", CellType.DATETIME: "%Y-%m-%d %H:%M"}
    bounds = tuple(now.strftime(spellings[c.type]) if c.type in spellings else now.year for c in columns)
    cells = ", ".join(
        column.sql if column is first else f"coalesce({column.sql}, '24')" for column in columns
    )
    marks = ", ".join("?" * len(columns))
    sql = f"{first.sql} {'>=' if ahead else '<='} ? AND ({cells}) {'>=' if ahead else '<'} ({marks})"
    said = f"{'from' if ahead else 'before'} {' '.join(map(str, bounds))}"
    reading.plan.conditions.append(Condition(first, sql, (bounds[0], *bounds), said, operator))


def _order_by_weekday(ranking: Ranking, columns: tuple[Field, ...], now: datetime | None) -> None:
    """Days until each cell's weekday comes round; what was earlier today is a week away."""
    day, *time = columns
    today = now.weekday() if now else 0
    away = {cell: min(((d - today) % 7 for d in weekdays_in(cell)), default=8) for cell in day.values}
    passed = f"7 * ({time_sql(time[0])} < '{now:%H:%M}')" if now and time else "0"
    cases = " ".join(f"WHEN ? THEN {days or passed}" for days in away.values())
    ranking.keys = (f"CASE {day.sql} {cases} END", *ranking.keys[1:])
    ranking.parameters = tuple(away)
