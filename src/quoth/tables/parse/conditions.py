"""Conditions from the values, numbers and domain-file filters of a reading."""

from collections.abc import Sequence
from itertools import pairwise

from quoth.store.table_queries import quoted
from quoth.tables.parse.comparisons import SIGNS, TURNED, compared, on_scale, one_of, typed
from quoth.tables.parse.reading import Reading
from quoth.tables.plan import Condition, Unexplained
from quoth.tables.schema.model import Field, Kind
from quoth.tables.tag.lexicon import cell_words
from quoth.tables.tag.mentions import Cue, Operator, Value
from quoth.tables.tag.words import plain
from quoth.types.sheet import CellType

LABEL_BONUS = 0.05
"""A name means the row that bears it, sooner than the rows that refer to it."""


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
        # "Email" is first of all a header, even if some cell says Email; "by email" is the cell.
        is_header = any(column.words == (reading.words[value.start].text,) for column in reading.fields)
        is_one_of = reading.says(value.start - 1, "determiners") and not reading.says(
            value.start - 1, "definite"
        )
        if (
            is_header
            and value.stop == value.start + 1
            and not (is_one_of or reading.says(value.start - 1, "prepositions"))
        ):
            if reading.says(value.start - 2, "auxiliaries") and not reading.says(
                value.start - 1, "determiners"
            ):
                raise Unexplained  # "Who should I email"
            reading.plan.score -= 1
        reading.plan.is_guess |= not (found.is_exact or found.is_whole or columns[0].kind is Kind.PERSON)
        if _compare_with_row(reading, value, columns[0]):
            continue
        reading.attach(value, columns)
        _add_value(reading, value, columns)
    for cue in reading.cues:
        for chosen in sorted(cue.filters, key=lambda f: cue.filters[f])[-1:]:
            reading.join(chosen.table)
            reading.use(cue, 1.1)
            reading.plan.conditions.append(Condition(chosen, f"({chosen.sql}\n)", (), chosen.name, cue))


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
    for before, condition in pairwise(conditions):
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
        reading.used.update(between)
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
    sign = SIGNS[before.name].translate(TURNED if scaled.get(column, (0, False))[1] else {})
    row = one_of(named, value.found[named].cells, value)
    extreme = "max" if sign == ">" else "min"
    bound = f"SELECT {extreme}({column.sql}) FROM {quoted(named.table.name)} WHERE {row.sql}"
    reading.use(before)
    reading.attach(before, [column])
    said = f"{column.name} {sign} that where {row.said}"
    reading.plan.conditions.append(
        Condition(column, f"{column.sql} {sign} ({bound}){typed(column)}", row.parameters, said, value)
    )
    return True
