"""A query as one parameterised SELECT."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from quoth.store.table_queries import quoted
from quoth.store.tables import MIN_ROWS_TO_INDEX
from quoth.tables.query import Condition, Order, Query, choices
from quoth.tables.schema.model import Field, Kind, Link, Table
from quoth.tables.schema.weekdays import weekdays_in
from quoth.types.sheet import Cell, CellType

_PLACEHOLDER = re.compile("\0(\\d+)\0")
_FUNCTIONS = {"sum": "sum({0})", "average": "avg({0})", "difference": "max({0}) - min({0})"}


class Statement:
    """`sql` and its `parameters`, which give the `columns`: those asked for, and then the `context`."""

    def __init__(self, query: Query, context: Sequence[Field] = ()) -> None:
        self._query = query
        self._bound: list[Cell] = []
        self.columns: tuple[str, ...] = ()
        self.yearless: set[int] = set()
        """The places of the columns whose year is a guess."""
        # Clauses are repeated, so values are numbered until the text is whole.
        text = self._select(context)
        self.parameters = tuple(self._bound[int(number)] for number in _PLACEHOLDER.findall(text))
        self.sql = _PLACEHOLDER.sub("?", text)

    def _bind(self, *cells: Cell) -> str:
        self._bound += cells
        return ", ".join(f"\0{number}\0" for number in range(len(self._bound) - len(cells), len(self._bound)))

    def _select(self, context: Sequence[Field]) -> str:
        query, order, asked = self._query, self._query.order, self._query.selection.columns
        source, keys = self._source(), self._keys(order) if order else []
        if order and keys:
            places = ", ".join(f"{n + 1}{' DESC' * order.descending}" for n in range(len(keys)))
            first = f"SELECT DISTINCT {', '.join(keys)} {source} ORDER BY {places} LIMIT {order.take}"
            source += f" AND ({', '.join(keys)}) IN ({first} OFFSET {order.skip})"
        plain = (None, query.selection.group) if query.selection.aggregate else (*asked, *context)
        self.yearless = {at for at, column in enumerate(plain) if column and column.year_assumed}
        count = f"count(DISTINCT {query.selection.table.position.sql})" if query.joins else "count(*)"
        if query.selection.aggregate:
            return self._aggregated(source, count)
        if order and not keys:
            self.columns = (asked[0].name, "Count")
            groups = f"{source} GROUP BY {asked[0].sql}"
            bound = f"SELECT {count} {groups} ORDER BY 1{' DESC' * order.descending} LIMIT 1"
            return f"SELECT {asked[0].sql}, {count} {groups} HAVING {count} = ({bound})"
        shown = (*asked, *context)
        self.columns = tuple(column.name for column in shown)
        sorting = [key + " DESC" * order.descending for key in keys] if order else []
        # Sorting would read every match of a long table, where the first thousand will do.
        if not sorting and max(table.row_count for table in query.tables) < MIN_ROWS_TO_INDEX:
            moments = [c for kind in (Kind.DATE, Kind.WEEKDAY, Kind.TIME) for c in shown if c.kind is kind]
            sorting = self._keys(Order(tuple(moments)))
        sql = f"SELECT DISTINCT {', '.join(column.sql for column in shown)} {source}"
        return f"{sql} ORDER BY {', '.join(sorting)}" if sorting else sql

    def _aggregated(self, source: str, count: str) -> str:
        selection = self._query.selection
        if selection.aggregate == "count":
            total = f"count(DISTINCT {selection.columns[0].sql})" if selection.columns else count
            name = "Count"
        else:
            column, aggregate = selection.columns[0], str(selection.aggregate)
            total = f"round({_FUNCTIONS[aggregate].format(_comparable(column))}, 9)"
            name = f"{'Total' if aggregate == 'sum' else aggregate.capitalize()} {column.name}"
        if selection.group:
            self.columns = (name, selection.group.name)
            return f"SELECT {total}, {selection.group.sql} {source} GROUP BY 2"
        self.columns = (name,)
        return f"SELECT {total} {source}"

    def _keys(self, order: Order) -> list[str]:
        keys: list[str] = []
        for column in order.keys:
            if keys and column.kind is Kind.TIME:  # A row with no time still has its day.
                keys.append(f"coalesce({column.sql}, '')")
                continue
            if column.kind is not Kind.WEEKDAY:
                # Times such as 3:02.57 tie as numbers, and their text settles it.
                is_clock = column.is_numeric and column.type is CellType.TEXT and ":" in str(column.values[0])
                keys += [_comparable(column), *[column.sql] * is_clock]
                continue
            today = order.since.weekday() if order.since else 0
            waits = {c: min(((d - today) % 7 for d in weekdays_in(c)), default=7) for c in column.values}
            cases = " ".join(f"WHEN {self._bind(cell)} THEN {wait}" for cell, wait in waits.items())
            keys.append(f"CASE {column.sql} {cases} END")
            if order.since and order.keys[1:]:  # What is over for today comes round in a week.
                over = f"{keys[-1]} = 0 AND {order.keys[1].sql} < {self._bind(f'{order.since:%H:%M}')}"
                keys[-1] = f"CASE WHEN {over} THEN 7 ELSE {keys[-1]} END"
        return keys

    def _source(self) -> str:
        """From FROM to the end of WHERE."""
        query, selection = self._query, self._query.selection
        steps = _steps(selection.table, query.joins)
        many = set[Table]()
        for link, table in steps:
            if table is link.child.table or link.other(table) in many:
                many.add(table)
        tests = [_has_value(column) for column in query.order.keys[:1]] if query.order else []
        if selection.aggregate in _FUNCTIONS:
            tests.append(_has_value(selection.columns[0]))
        elif selection.columns:  # An empty cell answers nothing.
            tests.append(f"({' OR '.join(f'{column.sql} IS NOT NULL' for column in selection.columns)})")
        conditions = list(query.conditions)
        far = [c for c in conditions if c.column.table in many]
        # "Not showing at the Astra" is no showing there, which differs from a showing somewhere else.
        used = [*selection.columns, selection.group, *(query.order.keys if query.order else ())]
        if any(c.negated for c in far) and many.isdisjoint(c.table for c in used if c):
            row, met = selection.table.position.sql, self._where(replace(c, negated=False) for c in far)
            tests.append(
                f"{row} NOT IN (SELECT {row} {_joined(selection.table, steps)} WHERE {' AND '.join(met)})"
            )
            conditions = [c for c in conditions if c not in far]
            steps = [step for step in steps if step[1] not in many]
        where = " AND ".join(self._where(conditions) + tests)
        return f"{_joined(selection.table, steps)} WHERE {where or 'TRUE'}"

    def _where(self, conditions: Iterable[Condition]) -> list[str]:
        # An empty cell is not Turnitin either, though SQL's NOT would leave it out.
        return [
            f"({' OR '.join(map(self._test, group))}){' IS NOT TRUE' * group[0].negated}"
            for group in choices(conditions)
        ]

    def _test(self, condition: Condition) -> str:
        column, other, test = condition.column, condition.other, condition.test
        cell, values = column.sql, condition.values
        if test == "weekdays" and column.kind is Kind.WEEKDAY:
            test, values = "in", tuple(c for c in column.values if weekdays_in(c).intersection(values))
        if test == "in":
            return " OR ".join(f"{each.sql} IN ({self._bind(*values)})" for each in (column, other) if each)
        if test == "weekdays":
            return f"(strftime('%w', {cell}) + 6) % 7 IN ({self._bind(*values)})"
        if test in ("filled", "holds"):
            return cell if test == "holds" or column.is_measure else f"{cell} IS NOT NULL"
        if condition.row:
            source = f"FROM {quoted(column.table.name)} WHERE {self._test(condition.row)}"
            bound = f"(SELECT {'max' if test == '>' else 'min'}({_comparable(column)}) {source})"
            itself = f"({self._test(condition.row)}) IS NOT TRUE"
            return f"{_comparable(column)} {test} {bound} AND {itself} AND {_has_value(column)}"
        first, last = self._bind(values[0]), self._bind(values[-1])
        if test in ("upcoming", "past"):
            time = f"substr({cell}, 12)" if column.type is CellType.DATETIME else other and other.sql
            later = f" AND (substr({cell}, 1, 10) > {first} OR coalesce(nullif({time}, ''), ':') >= {last})"
            coming = f"{cell} >= {first}{later if time else ''}"
            return f"{coming if test == 'upcoming' else f'NOT ({coming})'} AND {_has_value(column)}"
        is_clock = column.type is CellType.DATETIME and str(values[0])[2] == ":"
        cell = f"substr({cell}, 12)" if is_clock else _comparable(column)
        if test == "running" and other:
            return f"{cell} <= {first} AND {other.sql} > {first}"
        if test == "within":
            return f"{f'coalesce({other.sql}, {cell})' if other else cell} >= {first} AND {cell} < {last}"
        return f"{cell} {test} {first} AND {_has_value(column)}"


def _comparable(column: Field) -> str:
    """The cell as it is compared: `451 m` and `3rd` by the numbers that they start with."""
    if column.is_numeric and column.type is CellType.TEXT:
        return f"CAST(replace({column.sql}, ',', '') AS REAL)"
    return column.sql


def _has_value(column: Field) -> str:
    """What keeps a cell such as `TBC` out of a comparison, where it would count as the greatest."""
    if column.type is CellType.NUMBER:
        return f"typeof({column.sql}) IN ('integer', 'real')" if column.mixed else f"{column.sql} IS NOT NULL"
    is_loose = column.mixed or column.is_numeric
    return f"{column.sql} GLOB '[0-9]*'" if is_loose else f"{column.sql} IS NOT NULL"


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
