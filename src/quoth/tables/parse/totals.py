"""How many, how much, totals and averages."""

from quoth.tables.parse.focus import RESTATING_COST, ask, label_of
from quoth.tables.parse.nouns import head_after
from quoth.tables.parse.reading import Reading
from quoth.tables.plan import Unexplained
from quoth.tables.schema.model import Field, Kind, Table
from quoth.tables.tag.mentions import Cue, Operator, Value


def add_totals(reading: Reading) -> None:
    if counting := reading.operators("count", "amount"):
        _add_amount(reading, counting[0])
    for operator in reading.operators("sum", "average"):
        _add_aggregate(reading, operator)
    if reading.plan.aggregate:
        _add_group(reading)


def _add_amount(reading: Reading, operator: Operator) -> None:
    """ "How many" counts rows, unless it names a column of numbers, which "how much" always asks for."""
    plan = reading.plan
    reading.use(operator)
    head = head_after(reading, operator)
    conditioned = {c.subject for c in plan.conditions}
    measures = {
        c: reading.support(c, operator) for c in reading.fields if c.is_measure and c not in conditioned
    }
    named = {
        c: 2 + head.score(c) + merit
        for c, merit in measures.items()
        if isinstance(head, Cue) and c in head.nouns
    }
    is_item = any(
        isinstance(c.mention, Value) and isinstance(c.subject, Field) and c.subject.is_label
        for c in plan.conditions
    )
    if operator.name == "amount" and isinstance(head, Cue) and head.start == operator.stop and not named:
        ask(reading, head)  # "How much light" may be told in words.
        return
    if operator.name == "amount":
        named = named or {
            c: merit + 0.3 * (c.kind is Kind.MONEY)
            for c, merit in measures.items()
            if merit or c.kind is Kind.MONEY
        }
    elif isinstance(head, Cue) and any(
        t is plan.root and t.label not in reading.pinned() for t in head.nouns
    ):
        named = {}
    elif not named and is_item:
        named = {
            c: merit
            for c, merit in measures.items()
            if (merit or isinstance(head, Value)) and (_is_tally(c) or (merit and "capacity" in c.concepts))
        }
    if named:
        column = reading.best(named)[0]
        reading.join(column.table)
        plan.asked.append(column)
        reading.used |= {head} if isinstance(head, Cue) and head.score(column) else set()
        plan.score += isinstance(head, Cue) and head.score(column)
        is_single = any(c.is_unique and c.table is column.table for c in reading.pinned())
        plan.aggregate = "sum" if _is_tally(column) and not is_single and not plan.ranking else None
    elif operator.name == "count" and (
        head or not any(cue.start == operator.stop and not cue.optional for cue in reading.cues)
    ):
        _add_count(reading, head)
    else:
        raise Unexplained


def _is_tally(column: Field) -> bool:
    return bool({"quantity", "stock"} & set(column.concepts))


def _add_count(reading: Reading, head: Cue | Value | None) -> None:
    plan = reading.plan
    plan.aggregate = "count"
    tables = [c.subject.table for c in plan.conditions if c.mention is head]
    if isinstance(head, Cue):
        tables = [table for table in head.nouns if isinstance(table, Table) and table in reading.routes]
        reading.use(head, max(head.nouns.values()))
        if not tables:
            column = reading.best({c: score for c, score in head.nouns.items() if isinstance(c, Field)})[0]
            plan.asked.append(column)
            tables = [column.table]
    plan.counted = min(tables, key=reading.cost, default=plan.root)
    if plan.counted.label in reading.pinned() and plan.counted.label and plan.counted.label.is_unique:
        plan.score -= RESTATING_COST
        if not isinstance(head, Value):  # "How many came to the lecture on heaps?" is not one lecture.
            raise Unexplained
    reading.join(plan.counted)


def _add_aggregate(reading: Reading, operator: Operator) -> None:
    plan = reading.plan
    if plan.aggregate == "count":
        reading.use(operator, float(operator.name == "sum"))
        if operator.name != "sum":
            raise Unexplained
        return
    if not plan.asked:
        scores = {
            c: merit for c in reading.fields if c.is_measure and (merit := reading.support(c, operator))
        }
        if not scores and operator.optional:
            return
        plan.asked.append(reading.best(scores)[0])
    reading.use(operator)
    for cue in reading.cues:
        if cue.score(plan.asked[0]):
            reading.use(cue)
    reading.join(plan.asked[0].table)
    plan.aggregate = operator.name


def _add_group(reading: Reading) -> None:
    for operator in reading.operators("each"):
        if isinstance(head := head_after(reading, operator), Cue):
            columns = {
                label_of(reading, s) if isinstance(s, Table) else s: score for s, score in head.nouns.items()
            }
            reading.plan.group = reading.best(columns)[0]
            reading.join(reading.plan.group.table)
            reading.use(operator)
            reading.use(head)
