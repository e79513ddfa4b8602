"""Conditions from the values, numbers and domain-file filters of a reading."""

from collections.abc import Sequence

from quoth.sheet import Cell, CellType
from quoth.sources.sheet_spellings import whole_if_possible
from quoth.store.table_queries import quoted
from quoth.tables.lexicon import cell_words
from quoth.tables.mentions import Clock, Cue, Days, Mention, Number, Operator, Value
from quoth.tables.plan import Condition, Unexplained
from quoth.tables.reading import Reading
from quoth.tables.schema import Field, Kind
from quoth.tables.words import plain

LABEL_BONUS = 0.05
"""A name means the row that bears it, sooner than the rows that refer to it."""
_SIGNS = {
    ">": ">",
    "<": "<",
    ">=": ">=",
    "<=": "<=",
    "after": ">",
    "before": "<",
    "from": ">=",
    "between": ">=",
}
_TURNED = str.maketrans("<>", "><")
_MINUTES_IN = {
    "hours": 60,
    "hour": 60,
    "hrs": 60,
    "h": 60,
    "ore": 60,
    "stunden": 60,
    "horas": 60,
    "days": 1440,
}


def add_values(reading: Reading) -> None:
    for value in reading.all(Value):
        scores = {
            column: found.score
            + reading.support(column, value)
            + LABEL_BONUS * (column.is_label and column.is_unique)
            for column, found in value.found.items()
        }
        columns = reading.best(scores)
        found = value.found[columns[0]]
        reading.use(value, found.score + LABEL_BONUS * (columns[0].is_label + found.is_whole))
        # In "the email of", the word is a header, even if some cell says Email.
        is_header = any(column.words == (reading.words[value.start].text,) for column in reading.fields)
        reading.plan.score -= (
            is_header
            and reading.says(value.start - 1, "definite")
            and reading.says(value.stop, "prepositions")
        )
        reading.plan.is_guess |= found.score < 0.7 and found.is_whole and bool(found.cells)
        if _compare_with_row(reading, value, columns[0]):
            continue
        reading.attach(value, columns)
        _add_value(reading, value, columns)
    for cue in reading.cues:
        for chosen in sorted(cue.filters, key=lambda f: cue.filters[f])[-1:]:
            reading.join(chosen.table)
            reading.use(cue, 1.1)
            reading.plan.conditions.append(Condition(chosen, f"({chosen.sql}\n)", (), chosen.name, cue))


def one_of(column: Field, cells: Sequence[Cell], mention: Mention, said: str = "") -> Condition:
    sql = f"{column.sql} = ?" if len(cells) == 1 else f"{column.sql} IN ({', '.join('?' * len(cells))})"
    said = said or " or ".join(map(str, cells[:5])) + " or …" * (len(cells) > 5)
    return Condition(column, sql, tuple(cells), f"{column.name} is {said}", mention, pins=len(cells) <= 1)


def compared(column: Field, sign: str, bound: Cell, mention: Mention) -> Condition:
    sql = f"{column.sql} {sign} ?{typed(column)}"
    return Condition(
        column,
        sql,
        (bound,),
        f"{column.name} {sign.replace('=', 'is') if sign == '=' else sign} {bound}",
        mention,
        pins=sign == "=",
    )


def typed(column: Field) -> str:
    """What keeps a cell such as `TBC` out of a comparison, where it would count as the greatest."""
    if not column.mixed:
        return ""
    return (
        f" AND typeof({column.sql}) != 'text'"
        if column.type is CellType.NUMBER
        else f" AND {column.sql} < ':'"
    )


def comparison(reading: Reading, mention: Mention) -> tuple[str, tuple[str, ...]]:
    """The sign that goes with a number or moment, and the concepts of its adjective."""
    for other in list(reading.beside(mention, 1))[:2]:
        if isinstance(other, Operator) and other.name in ("or_more", "or_less"):
            reading.use(other)
            return ">=" if other.name == "or_more" else "<=", ()
    earlier = list(reading.beside(mention, -1))
    for steps, other in enumerate(earlier[:3]):
        if isinstance(other, Operator) and other not in reading.used:
            if (
                other.name in ("to", "and")
                and steps == 0
                and _opens_range(reading, earlier[1:], mention, other)
            ):
                reading.use(other)
                return "<=", ()
            if other.name in _SIGNS and (
                other.name != "from" or _closes_later(reading, mention) or not other.optional
            ):
                if other.optional and (steps or mention.start - other.stop > 1):
                    continue
                reading.use(other)
                return _SIGNS[other.name], other.scale
        if not isinstance(other, Cue):
            break
    return "=", ()


def _opens_range(reading: Reading, earlier: Sequence[Mention], mention: Mention, link: Operator) -> bool:
    before = [other for other in earlier if not isinstance(other, Cue)][:2]
    if not before or not isinstance(before[0], Number | Days | Clock):
        return False
    opener = before[-1]
    return isinstance(opener, Operator) and opener.name in (
        ("between",) if link.name == "and" else ("from", "between")
    )


def _closes_later(reading: Reading, mention: Mention) -> bool:
    return any(
        isinstance(m, Operator) and m.name in ("to", "<=") for m in list(reading.beside(mention, 1))[:2]
    )


def on_scale(reading: Reading, scale: Sequence[str]) -> dict[Field, tuple[float, bool]]:
    """The columns that an adjective can be about, each with its merit and whether it runs the other way."""
    found: dict[Field, tuple[float, bool]] = {}
    for rank, name in reversed(list(enumerate(scale))):
        for column in reading.fields:
            is_about = name.lstrip("-") in (*column.concepts, column.kind)
            if is_about and column.type is not CellType.TEXT and column.kind is not Kind.KEY:
                found[column] = (1 - 0.1 * rank, name.startswith("-"))
    return found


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
            _numeric(reading, column, sign.translate(_TURNED) if is_turned else sign, amount, number)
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
    is_year = 1000 <= number.value < 2200 and number.value.is_integer()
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
        choice = onward  # type: ignore[assignment]
    return dict.fromkeys(choice, 1.0) if len(choice) == 1 else {}


def add_free(reading: Reading) -> None:
    for operator in reading.operators("free"):
        column = reading.best(
            {c: reading.support(c, operator) for c in reading.fields if c.kind is Kind.MONEY}
        )[0]
        reading.use(operator)
        reading.attach(operator, [column])
        reading.plan.conditions.append(compared(column, "=", 0, operator))


def add_flags(reading: Reading) -> None:
    """ "Which dishes are vegan" keeps the rows that say yes; "is the soup vegan" asks for the cell."""
    named = {column.table for column in reading.pinned() if column.is_label}
    for cue in reading.cues:
        flags = {
            c: cue.score(c) for c in (*cue.nouns, *cue.verbs) if isinstance(c, Field) and c.kind is Kind.FLAG
        }
        if flags and cue not in reading.used and not cue.optional:
            column = reading.best(flags)[0]
            if column.table in named:
                continue
            reading.join(column.table)
            reading.use(cue)
            if not any(condition.subject is column for condition in reading.plan.conditions):
                yes = [cell for cell in column.values if plain(str(cell)) in cell_words("yes")]
                reading.plan.conditions.append(one_of(column, yes, cue))


def add_negations(reading: Reading) -> None:
    conditions = sorted(reading.plan.conditions, key=lambda condition: condition.mention.start)
    for before, condition in zip(conditions, conditions[1:], strict=False):
        between = [
            m for m in reading.operators("or") if before.mention.stop <= m.start < condition.mention.start
        ]
        is_listed = before.subject is condition.subject and before.pins and condition.pins
        condition.alternative = bool(between) or (
            is_listed and before.mention.start != condition.mention.start
        )
    reading.plan.conditions = conditions
    for operator in reading.operators("not", "none"):
        following = next(reading.beside(operator, 1), None)
        blank = (
            [
                c
                for c in (*following.nouns, *following.verbs)
                if isinstance(c, Field) and (c in following.nouns or c.is_measure)
            ]
            if isinstance(following, Cue) and following not in reading.used
            else []
        )
        later = [c for c in conditions if c.mention.start >= operator.stop]
        if blank and following and (not later or following.start == operator.stop):
            column = reading.best(dict.fromkeys(blank, 1))[0]
            reading.join(column.table)
            reading.use(following)
            empty = f"coalesce({column.sql}, 0) = 0" if column.is_measure else f"{column.sql} IS NULL"
            conditions.append(Condition(column, empty, (), f"no {column.name}", following))
        elif operator.name == "none":
            continue
        elif operator.optional and (operator.start == 0 or not later):
            if operator.start:
                raise Unexplained
            continue
        elif conditions:
            target = later[0] if later else conditions[-1]
            for condition in conditions:
                condition.negated |= condition is target or (
                    condition.alternative and conditions[conditions.index(condition) - 1].negated
                )
        else:
            raise Unexplained
        reading.use(operator)


def _add_value(reading: Reading, value: Value, columns: Sequence[Field]) -> None:
    column, found = columns[0], value.found[columns[0]]
    cells = found.cells or (" ".join(word.written for word in reading.words[value.start : value.stop]),)
    conditions = reading.plan.conditions
    same = next(
        (c for c in reversed(conditions) if c.subject is column and isinstance(c.mention, Value)), None
    )
    between = [
        m for m in reading.operators("or", "not") if same and same.mention.stop <= m.start < value.start
    ]
    if same and len(columns) == 1 and not any(m.name == "not" for m in between):
        # Two parts of one name narrow it down; two names are a choice.
        shared = [cell for cell in cells if cell in same.parameters]
        is_listing = reading.words[value.start].after_pause or any(
            m.start < value.start for m in reading.operators("and", "or")
        )
        if not (shared or is_listing):
            raise Unexplained
        merged = shared if shared and not between else list(dict.fromkeys([*same.parameters, *cells]))
        conditions[conditions.index(same)] = one_of(column, merged, same.mention)
        return
    # "The Lions" may be at home or away.
    each = [one_of(other, value.found[other].cells or cells, value) for other in columns]
    condition = each[0]
    if len(each) > 1:
        sql, said = f"({' OR '.join(c.sql for c in each)})", " or ".join(c.said for c in each)
        condition = Condition(column, sql, tuple(cell for c in each for cell in c.parameters), said, value)
        other = f"CASE WHEN {each[0].sql} THEN {columns[1].sql} ELSE {column.sql} END"
        name = f"{column.name} or {columns[1].name}"
        condition.opposite = Field(
            column.table, name, column.type, expression=other, parameters=each[0].parameters
        )
    conditions.append(condition)


def _compare_with_row(reading: Reading, value: Value, named: Field) -> bool:
    """ "Longer than Captain Turnip", "after the midterm": the bound is another row's cell."""
    before = next(reading.beside(value, -1), None)
    if (
        not isinstance(before, Operator)
        or before.name not in (">", "<", "after", "before")
        or before.optional
    ):
        return False
    scaled = on_scale(reading, ("date",) if before.name in ("after", "before") else before.scale)
    scores = {
        c: scaled.get(c, (0, False))[0] + reading.support(c, before)
        for c in named.table.fields
        if c.type is not CellType.TEXT
    }
    column = reading.best({c: score for c, score in scores.items() if score})[0]
    sign = _SIGNS[before.name].translate(_TURNED if scaled.get(column, (0, False))[1] else {})
    row = one_of(named, value.found[named].cells, value)
    bound = f"SELECT {'max' if sign == '>' else 'min'}({column.sql}) FROM {quoted(named.table.name)} WHERE {row.sql}"
    reading.use(before)
    reading.attach(before, [column])
    said = f"{column.name} {sign} that where {row.said}"
    reading.plan.conditions.append(
        Condition(column, f"{column.sql} {sign} ({bound}){typed(column)}", row.parameters, said, value)
    )
    return True
