"""Conditions from the days and times of a reading."""

from calendar import day_name, isleap
from collections.abc import Collection
from datetime import date, datetime, timedelta

from quoth.tables.parse.comparisons import compared, comparison, one_of, typed
from quoth.tables.parse.reading import Reading
from quoth.tables.plan import Condition, Unexplained
from quoth.tables.schema.model import Field, Kind
from quoth.tables.schema.weekdays import weekdays_in
from quoth.tables.tag.dates import NOON
from quoth.tables.tag.mentions import Clock, Days, Mention, Operator
from quoth.types.sheet import CellType

EARLIEST_MEANT_MINUTES = 7 * 60
"""A bare hour before this is taken for the afternoon, unless the table has times that early."""
YEARS_SEARCHED = 50


def add_days(reading: Reading, today: date) -> None:
    mentions = reading.all(Days)
    for days in mentions:
        sign, _ = comparison(reading, days)
        sign = "<=" if sign == "<" and days.to_end else sign
        if days.optional and sign == "=" and not reading.says(days.start - 1, "prepositions"):
            continue
        columns = [
            c for c in reading.fields if c.kind is Kind.DATE or (c.kind is Kind.WEEKDAY and sign == "=")
        ]
        support = {column: reading.support(column, days) for column in columns}
        # A column of weekdays suits "on Friday", and one of dates suits the rest.
        column = reading.best(
            {c: support[c] + 0.1 * ((c.kind is Kind.WEEKDAY) == bool(days.weekdays)) for c in columns}
        )[0]
        is_stand_in = column.kind is Kind.WEEKDAY and not days.weekdays and support[column] < 0.4
        reading.use(days, (0.6 if is_stand_in else 1) + reading.hinted(column, days))
        reading.attach(days, [column])
        is_narrowed = any(other is not days and not other.weekdays for other in mentions) or any(
            isinstance(c.subject, Field) and "week" in c.subject.concepts for c in reading.plan.conditions
        )
        span = _span(days, column, today)
        if (
            column.kind is Kind.WEEKDAY
            or span is None
            or (days.weekdays and sign == "=" and (is_narrowed or not _covers(column, span)))
        ):
            condition = _on_weekdays(column, days.weekdays or _weekdays_of(span), days)
        else:
            condition = _within(column, sign, span, days, _closer(column) if not support[column] else None)
        reading.plan.conditions.append(condition)


def add_clocks(reading: Reading) -> None:
    clocks = reading.all(Clock)
    part = next((clock for clock in clocks if clock.until), None)
    exact = [clock for clock in clocks if not clock.until]
    for clock in clocks:
        sign, _ = comparison(reading, clock) if not clock.until else ("=", ())
        if clock.optional and any(op.name in "<>" and op.stop == clock.start for op in reading.all(Operator)):
            raise Unexplained  # "Under 21" is no hour.
        columns = [c for c in reading.fields if c.type in (CellType.TIME, CellType.DATETIME)]
        is_tonight = any(days.start == clock.start for days in reading.all(Days))
        if (clock.optional and sign == "=") or (clock.until and (exact or (is_tonight and not columns))):
            reading.used |= {clock} if clock.until else set()
            continue
        support = {column: reading.support(column, clock) for column in columns}
        column = reading.best(support)[0]
        reading.use(clock, 0.7 if clock.optional else 1)
        reading.attach(clock, [column])
        reading.plan.conditions.append(_at(column, sign, clock, part))


def add_now(reading: Reading, now: datetime) -> None:
    """ "At the moment" narrows a schedule, and says nothing of any other table."""
    for operator in reading.operators("now"):
        reading.use(operator)
        table, today = reading.plan.root, now.date()
        day, time = (
            next(iter(table.of_kind(*kinds)), None) for kinds in ((Kind.DATE, Kind.WEEKDAY), (Kind.TIME,))
        )
        mention = Days(start=operator.start, stop=operator.stop)
        if day and day.kind is Kind.WEEKDAY:
            reading.plan.conditions.append(_on_weekdays(day, {today.weekday()}, mention))
        elif day and (time or _closer(day)):
            reading.plan.conditions.append(_within(day, "=", (today, today), mention, _closer(day)))
        if time and (end := _closer(time)):
            reading.plan.conditions.append(_running_at(time, end, f"{now:%H:%M}", mention))


def _running_at(start: Field, end: Field, time: str, mention: Mention) -> Condition:
    return Condition(
        start, f"{time_sql(start)} <= ? AND {time_sql(end)} > ?", (time, time), f"running at {time}", mention
    )


def clock_text(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"


def time_sql(column: Field) -> str:
    return f"substr({column.sql}, 12)" if column.type is CellType.DATETIME else column.sql


def _at(column: Field, sign: str, clock: Clock, part: Clock | None) -> Condition:
    time, guard = time_sql(column), typed(column)
    if clock.until:
        bounds = clock_text(clock.minutes), clock_text(clock.until)
        return Condition(
            column,
            f"{time} >= ? AND {time} < ?",
            bounds,
            "{} from {} to {}".format(column.name, *bounds),
            clock,
        )
    minutes = clock.minutes
    if clock.either_half:
        earliest = min(str(value).split()[-1] for value in column.values)
        is_early = minutes < EARLIEST_MEANT_MINUTES or sign != "<"
        minutes += NOON * (
            part.minutes >= NOON if part else is_early and clock_text(minutes + 59 * (sign != "=")) < earliest
        )
    text = clock_text(minutes)
    if "opening" in column.concepts and sign == "=" and (closing := _closer(column)):
        return _running_at(column, closing, text, clock)
    said = f"{column.name} {'at' if sign == '=' else sign} {text}"
    return Condition(
        column,
        f"{time} {sign} ?{guard}",
        (text,),
        said,
        clock,
        pins=sign == "=" and column.type is CellType.TIME,
    )


def _closer(column: Field) -> Field | None:
    """The column at which ends what starts at this one."""
    others = (other for other in column.table.fields if other.type is column.type and other is not column)
    return next((other for other in others if {"end", "closing"} & set(other.concepts)), None)


def _span(days: Days, column: Field, today: date) -> tuple[date, date] | None:
    """A date without a year is in the year that the column has it, and otherwise in the nearest."""
    if not (days.first and days.last):
        return None
    first, last = days.first, days.last
    if not days.any_year:
        return first, last

    def in_year(day: date, year: int) -> date:
        return day.replace(year, day=min(day.day, 28 + isleap(year)) if day.month == 2 else day.day)

    years = range(max(today.year - YEARS_SEARCHED, 1), min(today.year + YEARS_SEARCHED, date.max.year))
    held = {str(value)[:4] for value in column.values}
    spans = [
        (in_year(first, y), in_year(last, y)) for y in years if abs(y - today.year) < 2 or str(y) in held
    ]
    return min(spans, key=lambda s: (not _covers(column, s), str(s[0].year) not in held, abs(s[0] - today)))


def _covers(column: Field, span: tuple[date, date]) -> bool:
    dates = [value for value in map(str, column.values) if value[0].isdigit()]
    return bool(dates) and min(dates)[:10] <= span[1].isoformat() and span[0].isoformat() <= max(dates)


def _weekdays_of(span: tuple[date, date] | None) -> set[int]:
    first, last = span or (date.min, date.max)
    return {(first.weekday() + step) % 7 for step in range(min((last - first).days + 1, 7))}


def _on_weekdays(column: Field, weekdays: Collection[int], days: Days) -> Condition:
    said = " or ".join(day_name[day] for day in sorted(weekdays))
    if column.kind is Kind.WEEKDAY:
        condition = one_of(
            column, [cell for cell in column.values if weekdays_in(cell) & set(weekdays)], days, said
        )
        condition.pins = len(weekdays) == 1
        return condition
    sql = f"strftime('%w', {column.sql}) IN ({', '.join('?' * len(weekdays))})"
    return Condition(
        column, sql, tuple(str((day + 1) % 7) for day in sorted(weekdays)), f"{column.name} on a {said}", days
    )


def _within(column: Field, sign: str, span: tuple[date, date], days: Days, end: Field | None) -> Condition:
    first, last = span
    # The day after, so that the last day's times are inside.
    start, stop = first.isoformat(), (min(last, date.max - timedelta(1)) + timedelta(1)).isoformat()
    if sign != "=":
        return compared(column, ">=" if ">" in sign else "<", stop if sign in (">", "<=") else start, days)
    said = f"{column.name} on {first}" if first == last else f"{column.name} from {first} to {last}"
    if end:
        return Condition(
            column,
            f"coalesce({end.sql}, {column.sql}) >= ? AND {column.sql} < ?",
            (start, stop),
            f"running {said.removeprefix(column.name).strip()}",
            days,
        )
    pins = first == last and column.type is CellType.DATE
    if pins:
        return Condition(column, f"{column.sql} = ?", (start,), said, days, pins=True)
    return Condition(column, f"{column.sql} >= ? AND {column.sql} < ?", (start, stop), said, days)
