"""A plan as one parameterised SELECT, and in words."""

from collections.abc import Sequence
from dataclasses import dataclass

from quoth.store.table_queries import quoted
from quoth.store.tables import MIN_ROWS_TO_INDEX
from quoth.tables.plan import Condition, Plan
from quoth.tables.schema.model import TEMPORAL, Field, Kind, Link, Table
from quoth.types.sheet import Cell

MAX_CONTEXT_COLUMNS = 3


@dataclass(frozen=True, slots=True)
class Query:
    sql: str
    parameters: tuple[Cell, ...]
    columns: tuple[str, ...]


def compose(plan: Plan, *, with_context: bool = True) -> Query:
    source, parameters = _source(plan)
    ranking = plan.ranking
    order = ""
    if ranking and ranking.keys:
        keys = ", ".join(ranking.keys)
        places = ", ".join(f"{n}{' DESC' * ranking.descending}" for n in range(1, len(ranking.keys) + 1))
        first = (
            f"SELECT DISTINCT {keys} {source} ORDER BY {places} LIMIT {ranking.take} OFFSET {ranking.skip}"
        )
        source += f" AND ({keys}) IN ({first})"
        parameters += ranking.parameters * 2 + parameters
        order = (
            ""
            if ranking.parameters
            else ", ".join(key + " DESC" * ranking.descending for key in ranking.keys)
        )
    if plan.aggregate:
        return _aggregated(plan, source, parameters)
    if ranking and not ranking.keys:
        return _most_frequent(plan, source, parameters, descending=ranking.descending)
    shown = plan.asked + _context(plan) * with_context
    # Sorting would read every match of a long table, where the first thousand will do.
    if not order and max(table.row_count for table in _tables(plan)) < MIN_ROWS_TO_INDEX:
        order = ", ".join(
            column.sql
            for column in sorted(shown, key=lambda c: c.kind)
            if column.kind in (Kind.DATE, Kind.TIME)
        )
    sql = f"SELECT DISTINCT {', '.join(column.sql for column in shown)} {source}"
    sql += f" ORDER BY {order}" if order else ""
    return Query(
        sql,
        (*(p for column in shown for p in column.parameters), *parameters),
        tuple(column.name for column in shown),
    )


def describe(plan: Plan) -> str:
    what = " and ".join(column.name for column in plan.asked)
    table = plan.counted if plan.aggregate and plan.counted else plan.asked[0].table
    if plan.aggregate:
        what = f"{plan.aggregate.capitalize()} of {what or 'rows'}"
        what += f" for each {plan.group.name}" if plan.group else ""
    clauses = ""
    for condition in (condition for condition in plan.conditions if condition.said):
        joint = (
            " where" if not clauses else " or" if condition.alternative and not condition.negated else " and"
        )
        clauses += f"{joint} not ({condition.said})" if condition.negated else f"{joint} {condition.said}"
    return f"{what} in {table.name}{clauses}{f', {plan.ranking.said}' if plan.ranking else ''}"


def relations(plan: Plan) -> tuple[str, ...]:
    names = [f"ask:{column.path}" for column in plan.asked]
    for condition in (condition for condition in plan.conditions if condition.said):
        subject = condition.subject
        names.append(
            f"given:{subject.path}"
            if isinstance(subject, Field)
            else f"where:{subject.table.name}.{subject.name}"
        )
        names += ["op:not"] * condition.negated
    if plan.aggregate:
        names.append(f"op:{plan.aggregate}")
    if plan.ranking:
        names.append("op:most" if plan.ranking.descending else "op:least")
    return tuple(dict.fromkeys(names))


def _tables(plan: Plan) -> set[Table]:
    return {plan.root, *(column.table for link in plan.joins for column in (link.child, link.parent))}


def _source(plan: Plan) -> tuple[str, tuple[Cell, ...]]:
    """From FROM to the end of WHERE."""
    home = plan.counted if plan.aggregate and plan.counted else plan.asked[0].table
    steps = _steps(home, plan.joins)
    # "Not showing at the Astra" is no showing there, which differs from a showing somewhere else.
    many = set[Table]()
    for link, table in steps:
        if table is link.child.table or link.other(table) in many:
            many.add(table)
    is_excluded = any(c.negated and c.subject.table in many for c in plan.conditions)
    if not is_excluded or many & {column.table for column in plan.asked}:
        where, parameters = _where(plan.conditions)
        return f"{_joined(home, steps)} WHERE {where}" if where else _joined(home, steps), parameters
    near, near_parameters = _where([c for c in plan.conditions if c.subject.table not in many])
    far, far_parameters = _where([c for c in plan.conditions if c.subject.table in many], negate=False)
    excluded = f"{home.row_id} NOT IN (SELECT {home.row_id} {_joined(home, steps)} WHERE {far})"
    outer = _joined(home, [step for step in steps if step[1] not in many])
    return f"{outer} WHERE {near}{' AND ' * bool(near)}{excluded}", near_parameters + far_parameters


def _steps(home: Table, joins: Sequence[Link]) -> list[tuple[Link, Table]]:
    reached, steps = [home], []
    for table in reached:
        for link in joins:
            if table in (link.child.table, link.parent.table) and link.other(table) not in reached:
                reached.append(link.other(table))
                steps.append((link, link.other(table)))
    return steps


def _joined(home: Table, steps: Sequence[tuple[Link, Table]]) -> str:
    joins = (f" JOIN {quoted(table.name)} ON {link.child.sql} = {link.parent.sql}" for link, table in steps)
    return f"FROM {quoted(home.name)}{''.join(joins)}"


def _where(conditions: Sequence[Condition], *, negate: bool = True) -> tuple[str, tuple[Cell, ...]]:
    groups: list[list[Condition]] = []
    for condition in conditions:
        if condition.alternative and groups and groups[-1][0].negated == condition.negated:
            groups[-1].append(condition)
        else:
            groups.append([condition])
    tests = []
    for group in groups:
        test = " OR ".join(condition.sql for condition in group)
        # An empty cell is not Turnitin either, though SQL's NOT would leave it out.
        tests.append(
            f"({test}) IS NOT TRUE" if group[0].negated and negate else f"({test})" if group[1:] else test
        )
    return " AND ".join(tests), tuple(cell for condition in conditions for cell in condition.parameters)


def _count(plan: Plan) -> str:
    return f"count(DISTINCT {plan.counted.row_id})" if plan.joins and plan.counted else "count(*)"


def _aggregated(plan: Plan, source: str, parameters: tuple[Cell, ...]) -> Query:
    if plan.aggregate == "count":
        total, name = f"count(DISTINCT {plan.asked[0].sql})" if plan.asked else _count(plan), "Count"
    else:
        column = plan.asked[0]
        numbers = f" FILTER (WHERE typeof({column.sql}) != 'text')" * column.mixed
        total = f"round({'sum' if plan.aggregate == 'sum' else 'avg'}({column.sql}){numbers}, 9)"
        name = f"{'Total' if plan.aggregate == 'sum' else 'Average'} {column.name}"
    if plan.group:
        return Query(
            f"SELECT {total}, {plan.group.sql} {source} GROUP BY 2", parameters, (name, plan.group.name)
        )
    return Query(f"SELECT {total} {source}", parameters, (name,))


def _most_frequent(plan: Plan, source: str, parameters: tuple[Cell, ...], *, descending: bool) -> Query:
    column = plan.asked[0]
    groups = f"{source} GROUP BY {column.sql} HAVING {column.sql} IS NOT NULL"
    bound = f"SELECT {_count(plan)} {groups} ORDER BY 1{' DESC' * descending} LIMIT 1"
    sql = f"SELECT {column.sql}, {_count(plan)} {groups} AND {_count(plan)} = ({bound})"
    return Query(sql, parameters * 2, (column.name, "Count"))


def _context(plan: Plan) -> list[Field]:
    """What tells the rows apart: their names, the cells that were compared, and when they are."""
    if not plan.conditions or (any(condition.negated for condition in plan.conditions) and plan.joins):
        return []
    home = plan.asked[0].table
    tested = [c.subject for c in plan.conditions if isinstance(c.subject, Field) and not c.pins]
    pinned = {c.subject for c in plan.conditions if c.pins}
    timed = {
        column.table
        for column in (*plan.asked, *(c.subject for c in plan.conditions))
        if isinstance(column, Field) and column.kind in TEMPORAL
    }
    moments = [
        c
        for table in timed
        for kind in (Kind.DATE, Kind.WEEKDAY, Kind.TIME)
        for c in table.of_kind(kind)[:1]
        if c not in pinned
    ]
    wanted = dict.fromkeys(
        [
            home.label,
            *tested,
            *moments,
            *(
                table.label
                for table in sorted(_tables(plan), key=lambda t: t.name)
                if table.label not in pinned
            ),
        ]
    )
    return [column for column in wanted if column and column not in plan.asked][:MAX_CONTEXT_COLUMNS]
