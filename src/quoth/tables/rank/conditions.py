"""The conditions that a question's values, numbers, days and times allow."""

from calendar import isleap
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from itertools import combinations

from quoth.tables.query import Condition, Order
from quoth.tables.rank.clues import Clues, Step, bits, sort_of
from quoth.tables.schema.model import YEARS, Field, Kind
from quoth.tables.tag.dates import NOON
from quoth.tables.tag.lexicon import cell_words
from quoth.tables.tag.mentions import Clock, Cue, Days, Mention, Number, Operator, Value
from quoth.tables.tag.words import plain

MAX_VALUE_COLUMNS = 8
MAX_SIGN_DISTANCE = 4
"""In words, from "more" to its number."""
EARLIEST_MEANT_MINUTES = 7 * 60
"""A bare hour before this is taken for the afternoon, unless the table has times that early."""

_SIGNS = {"after": ">", "before": "<", "from": ">=", "between": ">=", "to": "<=", "and": "<="}
_SIGNS |= {sign: sign for sign in ("<", ">", "<=", ">=")}
_TURNED = str.maketrans("<>", "><")


def condition_steps(clues: Clues) -> Iterator[Step]:
    """Every condition, also negated where the question says "not"."""
    for source in (_values, _numbers, _days, _clocks, _present, _flags, _held):
        for step in source(clues):
            yield step
            start = (step.claimed & -step.claimed).bit_length() - 1
            for negation in clues.operators("not", "none"):
                if (
                    len(step.conditions) == 1
                    and step.claimed
                    and not step.order
                    and not step.claimed & bits(negation)
                ):
                    side = "before" if negation.start < start else "after"
                    gap = clues.gap(negation, Mention(start=start, stop=start + 1))
                    features = {f"not {step.name}": 1.0, f"not {gap} words {side}": 1.0}
                    yield replace(
                        step,
                        name="not",
                        features=step.features | features | clues.worded("not said as", negation.start),
                        claimed=step.claimed | bits(negation),
                        conditions=(replace(step.conditions[0], negated=True),),
                    )


def scale_of(operator: Operator, column: Field) -> tuple[str, bool]:
    """How well an adjective such as "cheaper" suits a column, and whether the column runs the other way."""
    for rank, name in enumerate(operator.scale):
        if name.lstrip("-") in (*column.concepts, column.kind):
            return "on its scale" if rank == 0 else "on a scale", name.startswith("-")
    return "off its scale" if operator.scale else "with no scale", False


def _with(step: Step, *conditions: Condition) -> Step:
    step.conditions = conditions
    return step


def _values(clues: Clues) -> Iterator[Step]:
    for value in clues.all(Value):
        said = clues.words[value.start : value.stop]
        columns = [column for column in value.found if column.table in clues.tables]
        columns.sort(key=lambda column: -value.found[column].score - clues.header_share(column))
        steps = {}
        for column in columns[:MAX_VALUE_COLUMNS]:
            named = value.found[column]
            name = named.guess or ("whole" if named.is_whole else "part") + " misheard" * (not named.is_exact)
            step = clues.step(named.guess or "value", column, [value], name, f"{name} of {min(len(said), 3)}")
            step.features |= {f"{name} {sort_of(column)}": 1.0, f"{name}: likeness": 4 * (named.score - 0.7)}
            step.features |= {f"{name} that is {clues.classes[value.start]}": 1.0}
            step.features[f"{name} value in {clues.setting}"] = 1.0
            step.features[f"{name}: breaks"] = bool(named.cells) and named.cells == column.breaks
            step.features[f"{name}: several cells"] = len(named.cells) > 1
            step.features[f"{name}: capitalised"] = said[0].is_capitalised
            step.features[f"{name}: unique"] = column.is_unique
            step.features[f"{name}: long cells"] = len(str(named.cells[:1])) > 60
            step.features[f"{name}: outdone"] = named.score < max(o.score for o in value.found.values())
            step.features[f"{name}: also a header"] = any(
                bits(cue) & bits(value) == bits(value) and cue.nouns for cue in clues.all(Cue)
            )
            step.features |= clues.worded(f"{column.kind} after", value.start - 1)
            step.features |= clues.worded(f"{name} before", value.stop)
            cells = named.cells or (" ".join(word.written for word in said),)
            steps[column] = _with(step, Condition(column, "in", cells))
            yield step
            if named.namesakes:
                wider = replace(step, features=step.features | clues.bag("namesakes"))
                yield _with(wider, Condition(column, "in", cells + named.namesakes))
            if not named.guess:
                yield from _relative(clues, step, value)
        for first, second in combinations(list(steps)[:3], 2):
            if first.table is second.table and value.found[first].cells and value.found[second].cells:
                alike = {"either column": 1.0, "either of twin columns": first.concepts == second.concepts}
                cells = tuple(dict.fromkeys(value.found[first].cells + value.found[second].cells))
                either = replace(steps[first], features=steps[first].features | alike)
                yield _with(either, Condition(first, "in", cells, second))


def _relative(clues: Clues, naming: Step, mention: Mention) -> Iterator[Step]:
    """ "Longer than Wobble", "after the midterm", "the same room as": the bound is another row's cell."""
    [row] = naming.conditions
    table = row.column.table
    for operator in clues.operators("<", ">", "after", "before", "next", "previous", "same"):
        gap = clues.gap(operator, mention)
        if bits(operator) & naming.claimed or (gap > 1 and operator.name in ("after", "before")):
            continue
        if operator.name == "same":
            columns = [c for c in clues.columns() if clues.cues.get(c) and c is not row.column]
        elif operator.name in "<>":
            columns = [c for c in clues.columns(numeric=True) if clues.cues.get(c) or operator.scale]
            columns += [] if operator.scale else [table.position]
        else:
            columns = [*table.of_kind(Kind.DATE, Kind.YEAR)[:1], table.position]
        for column in (column for column in columns if column.table is table):
            fit, is_turned = scale_of(operator, column)
            is_later = operator.name in (">", "after", "next")
            # "Above" is more, but also earlier in the sheet.
            is_turned |= column is table.position and operator.name in "<>"
            sign = "=" if operator.name == "same" else ">" if is_later != is_turned else "<"
            side = "before" if operator.start < mention.start else "after"
            for is_adjacent in (False, True) if sign != "=" and not operator.scale else (False,):
                name = "adjacent row" if is_adjacent else f"{'same as' if sign == '=' else 'beyond'} a row"
                step = clues.step(name, column, [operator], f"{name} {gap} {side}", f"{name} {fit}")
                step.features |= naming.features | clues.bag(name)
                step.features |= clues.worded(f"{name} by {sort_of(column)}", operator.start)
                step.claimed |= naming.claimed
                step.explained |= naming.explained | bits(*clues.operators("next", "previous", "first"))
                step.order = Order((column,), descending=sign == "<") if is_adjacent else None
                yield _with(step, Condition(column, sign, row=row))


def _signs(clues: Clues, mention: Mention) -> Iterator[tuple[str, Operator | None, str]]:
    """Each sign that may go with a number or moment, with the word for it and a feature for where that is."""
    yield "=", None, "no sign"
    for operator in clues.operators(*_SIGNS):
        is_second = operator.name in ("to", "and")
        is_range = any(0 <= operator.start - m.stop <= 1 for m in clues.mentions if type(m) is type(mention))
        if 0 <= mention.start - operator.stop < MAX_SIGN_DISTANCE and (is_range or not is_second):
            light = "light " * operator.optional
            yield (
                _SIGNS[operator.name],
                operator,
                f"{light}{operator.name} {clues.gap(operator, mention)} away",
            )
    for operator in clues.operators("or_more", "or_less"):
        if operator.start >= mention.stop and clues.gap(mention, operator) < 2:
            yield ">=" if operator.name == "or_more" else "<=", operator, "sign behind"


def _numbers(clues: Clues) -> Iterator[Step]:
    for number in clues.all(Number):
        is_year = number.value in YEARS
        for column in clues.columns(*[Kind.DATE] * is_year, numeric=True):
            value = number.value / 60 if number.is_minutes and "hours" in column.words else number.value
            low, high = column.bounds
            fits = "held" if value in column.numbers else "in range" if low <= value <= high else "outside"
            for sign, operator, place in _signs(clues, number):
                fit, is_turned = scale_of(operator, column) if operator else ("", False)
                name = "number" if sign == "=" else "bound"
                mentions = [number, *filter(None, [operator])]
                step = clues.step(name, column, mentions, place, f"{name} {fits}", f"{name} {fit}")
                step.features |= {
                    f"{name} in minutes, {'duration' in column.concepts}": number.is_minutes,
                    f"{name} like a year on {column.kind}": is_year,
                    f"{name} that is ordinal on {sort_of(column)}": number.is_ordinal,
                    f"{name} that is idle": number.optional,
                    f"{name} on the first column": column.position == 0,
                }
                if column.kind is Kind.DATE:
                    yield _with(step, _dated(column, sign, date(int(value), 1, 1), date(int(value), 12, 31)))
                    continue
                yield _with(step, Condition(column, sign.translate(_TURNED if is_turned else {}), (value,)))
                if sign == "=" and fits == "held":
                    yield from _relative(clues, step, number)


def _days(clues: Clues) -> Iterator[Step]:
    for days in clues.all(Days):
        form = "weekday" if days.weekdays else "date" if days.any_year else "relative day"
        for column in clues.columns(Kind.DATE, Kind.WEEKDAY):
            span = _span(days, column, clues.now.date())
            found: list[tuple[str, Operator | None, str, Condition]] = []
            if days.weekdays or (span and column.kind is Kind.WEEKDAY and (span[1] - span[0]).days < 7):
                first, last = span or (date.min, date.max)
                spanned = {(first.weekday() + n) % 7 for n in range(min((last - first).days + 1, 7))}
                weekly = Condition(column, "weekdays", tuple(sorted(days.weekdays or spanned)))
                has_dates = bool(column.table.of_kind(Kind.DATE))
                found.append(("weekly", None, f"weekly beside dates, {has_dates}", weekly))
            for sign, operator, place in _signs(clues, days) if span and column.kind is Kind.DATE else ():
                assert span
                dated = _dated(column, "<=" if sign == "<" and days.to_end else sign, *span)
                place += "" if _covers(column, span) else f", {form} out of range"
                found.append(("day" if sign == "=" else "day bound", operator, place, dated))
            for name, operator, place, condition in found:
                mentions = [days, *filter(None, [operator])]
                step = clues.step(name, column, mentions, place, f"{name} for {form} on {column.kind}")
                step.features[f"{name} that is idle"] = days.optional
                step.features[f"{name} on the first"] = column is column.table.of_kind(column.kind)[0]
                yield _with(step, condition)
                for clock in (c for c in clues.all(Clock) if c.until and c.start == days.start):  # "Tonight"
                    for time in [c for c in column.table.fields if c.has_times][:1]:
                        both = replace(step, name="day part", features=step.features | {"day part": 1.0})
                        yield _with(both, condition, _timed(time, "=", clock, None))


def _dated(column: Field, sign: str, first: date, last: date) -> Condition:
    # The day after, so that the last day's times are inside.
    start, stop = first.isoformat(), (min(last, date.max - timedelta(1)) + timedelta(1)).isoformat()
    if sign == "=":
        return Condition(column, "within", (start, stop), column.end)
    return Condition(column, ">=" if ">" in sign else "<", (stop if sign in (">", "<=") else start,))


def _span(days: Days, column: Field, today: date) -> tuple[date, date] | None:
    """A date without a year is in the year that the column has it, and otherwise in the nearest."""
    first, last = days.first, days.last
    if not (first and last and (days.any_year or column.year_assumed)):
        return (first, last) if first and last else None

    def in_year(day: date, year: int) -> date:
        return day.replace(year, day=min(day.day, 28 + isleap(year)) if day.month == 2 else day.day)

    held = {int(year) for value in column.values if (year := str(value)[:4]).isdecimal() and int(year) > 0}
    spans = [(in_year(first, y), in_year(last, y + last.year - first.year)) for y in held or {today.year}]
    return min(spans, key=lambda span: (not _covers(column, span), abs(span[0] - today)))


def _covers(column: Field, span: tuple[date, date]) -> bool:
    dates = [value for value in map(str, column.values) if value[0].isdigit()]
    return bool(dates) and min(dates)[:10] <= span[1].isoformat() and span[0].isoformat() <= max(dates)


def _clocks(clues: Clues) -> Iterator[Step]:
    part = next((clock for clock in clues.all(Clock) if clock.until), None)
    for clock in clues.all(Clock):
        name = "hours" if clock.until else "bare hour" if clock.optional else "clock"
        for column in (column for column in clues.columns(Kind.TIME, Kind.DATE) if column.has_times):
            for sign, operator, place in _signs(clues, clock):
                step = clues.step(name, column, [clock, *filter(None, [operator])], f"{name}, {place}")
                step.explained |= bits(part)
                condition = _timed(column, sign, clock, part)
                yield _with(step, condition)
                if condition.test == "=" and column.end:
                    during = replace(step, features=step.features | clues.bag("running"))
                    yield _with(during, replace(condition, test="running", other=column.end))


def _timed(column: Field, sign: str, clock: Clock, part: Clock | None) -> Condition:
    def text(minutes: int) -> str:
        return f"{minutes // 60:02}:{minutes % 60:02}"

    if clock.until and sign == "=":
        return Condition(column, "within", (text(clock.minutes), text(clock.until)))
    minutes = clock.minutes
    if clock.either_half:
        earliest = min((str(value).split()[-1] for value in column.values), default="")
        is_early = minutes < EARLIEST_MEANT_MINUTES or sign != "<"
        is_late = part.minutes >= NOON if part else is_early and text(minutes + 59 * (sign != "=")) < earliest
        minutes += NOON * is_late
    return Condition(column, sign, (text(minutes),))


def _present(clues: Clues) -> Iterator[Step]:
    """What is counted from now: "still to come", "so far", "at the moment", "next" and "last"."""
    time, present = f"{clues.now:%H:%M}", Days(start=0, stop=0, first=clues.now.date(), last=clues.now.date())
    for operator in clues.operators("upcoming", "past", "now", "next", "previous", "last"):
        for column in clues.columns(Kind.DATE, Kind.WEEKDAY):
            is_dated, is_past = column.kind is Kind.DATE, operator.name in ("past", "previous", "last")
            clock = next(iter(column.table.of_kind(Kind.TIME)), None)
            today, _ = _span(present, column, clues.now.date()) or (date.min, date.min)
            name = f"{operator.name} from now"
            is_current = is_dated and _covers(column, (today, today))
            step = clues.step(name, column, [operator], f"{name}, in term: {is_current}")
            step.features |= clues.bag(name) | {f"{name} on the first": column is column.table.when}
            step.features[f"{name} in the past tense"] = any(
                word.text in clues.lexicon.groups["past"] for word in clues.words
            )
            ahead = Condition(column, "past" if is_past else "upcoming", (today.isoformat(), time), clock)
            if operator.name == "now":
                weekly = Condition(column, "weekdays", (today.weekday(),))
                running = [Condition(clock, "running", (time,), clock.end)] if clock and clock.end else []
                yield _with(step, _dated(column, "=", today, today) if is_dated else weekly, *running)
            elif operator.name not in ("upcoming", "past"):
                step.order = Order((column, *filter(None, [clock])), is_past, since=clues.now)
                yield _with(step, *[ahead] * is_dated)
            elif is_dated:
                yield _with(step, ahead)


def _held(clues: Clues) -> Iterator[Step]:
    """Unsaid, but often meant: "the next class" is not a holiday."""
    for column in (column for table in clues.tables for column in table.fields if column.breaks):
        features = clues.bag("held") | {f"held by {sort_of(column)}": 1.0}
        yield Step("held", features, conditions=(Condition(column, "in", column.breaks, negated=True),))


def _flags(clues: Clues) -> Iterator[Step]:
    """A word that names a column may ask for the rows which have something there, or which say yes."""
    for column in (*clues.columns(), *clues.schema.filters):
        for cue in (cue for cue in clues.cues.get(column, ()) if not (cue.is_interrogative or cue.is_guess)):
            if column in clues.schema.filters:
                name, condition = "value", Condition(column, "holds")
            elif column.kind is Kind.FLAG:
                yes = tuple(cell for cell in column.values if plain(str(cell)) in cell_words("yes"))
                name, condition = "flag", Condition(column, "in", yes)
            elif column.filled_share < 1 or 0 in column.numbers or clues.operators("not", "none"):
                name, condition = "filled", Condition(column, "filled")
            else:
                continue
            signs = ["whole", "whole text"] if name == "value" else [f"{name} in a {clues.wh} question"]
            step = clues.step(name, column, [cue], *signs)
            step.features[f"{name} as focus"] = cue.start == clues.focus
            step.features[f"{name} everywhere"] = name == "filled" and column.filled_share == 1
            yield _with(step, condition)
    for free in clues.operators("free"):
        for column in clues.columns(Kind.MONEY):
            yield _with(clues.step("number", column, [free], "number held"), Condition(column, "=", (0,)))
