"""A query as a student would say it, and as the relations that it entails."""

import re
from calendar import day_name, month_name
from datetime import date, timedelta

from quoth.tables.query import Condition, Order, Query, choices
from quoth.tables.schema.model import TEMPORAL, Field, Kind, Table
from quoth.types.sheet import Cell, CellType

MAX_CELLS_SAID = 4
_AMOUNTS = {"=": "of", ">": "over", "<": "under", ">=": "of at least", "<=": "of at most"}
_MOMENTS = {"=": "at", "running": "at", ">": "after", "<": "before", ">=": "from", "<=": "by"}
_PREPOSITIONS = {Kind.PERSON: "with", Kind.PLACE: "in"}
_AGGREGATES = {"count": "number of", "sum": "total", "average": "average", "difference": "difference in"}
_PLAIN = {"upcoming": "still to come", "past": "so far"}


def understood(query: Query) -> str:
    """As in "the room of the next lab", or "the number of lectures with Dr Ada Example in week 3"."""
    selection, order = query.selection, query.order
    groups = [g for g in choices(query.conditions) if not (order and order.since and g[0].test in _PLAIN)]
    kinds = next((group for group in groups if _is_kind(group[0])), None)
    names = next((g for g in groups if _is_name(g[0]) and selection.aggregate != "count"), None)
    if names and names[0].column.table is not selection.table and len(groups) > 1:
        names = None  # "The title with Astra" is not "the title of Astra".
    is_one = bool(names) or bool(order and order.keys and order.take == 1)
    noun = _cells(kinds).lower() if kinds else "" if names and not order else _row_noun(selection.table)
    noun = noun if is_one else _plural(noun)
    before, after = _ordered(order) if order else ("", "")
    rows = " ".join(filter(None, [before, noun, f"“{_cells(names)}”" if names else ""]))
    asked = " and ".join(_header(column) for column in selection.columns)
    if selection.aggregate == "count":
        what = f"number of {rows}" if not asked else f"number of different {asked} values of {rows}"
    else:
        what = f"{_AGGREGATES.get(selection.aggregate or '', '')} {asked}".strip()
        is_plain = not (kinds or names or before)
        what += "" if is_plain else f" of {'the ' * bool(noun)}{rows}"
    clauses = [_clause(group) for group in groups if group is not kinds and group is not names]
    each = f"for each {_header(selection.group)}" if selection.group else ""
    return " ".join(filter(None, ["The", what, *clauses, after, each]))


def relations(query: Query) -> tuple[str, ...]:
    """The names that a domain file would give to the parts of the query."""
    names = [f"ask:{column.path}" for column in query.selection.columns]
    for condition in query.conditions:
        column = (condition.row or condition).column
        names.append(f"{'where' if condition.test == 'holds' else 'given'}:{column.path}")
        names += ["op:not"] * condition.negated
    if query.selection.aggregate:
        names.append(f"op:{query.selection.aggregate}")
    if query.order:
        names.append("op:most" if query.order.descending else "op:least")
    return tuple(dict.fromkeys(names))


def yearless(day: str) -> str:
    """`September 9` for `2026-09-09`."""
    return f"{month_name[int(day[5:7])]} {int(day[8:])}"


def _row_noun(table: Table) -> str:
    """What one row is: a film in `films`, a class in a timetable."""
    name = " ".join(table.words)
    if name.endswith("s") and not name.endswith("ss"):
        return re.sub("ies$", "y", name).removesuffix("s")
    return "class" if "session" in table.concepts else "row"


def _plural(noun: str) -> str:
    if noun.endswith("s") and not noun.endswith("ss"):
        return noun
    return re.sub("(?<=[^aeiou])y$", "ie", re.sub("(ss|[cs]h|x)$", r"\1e", re.sub("iz$", "izze", noun))) + "s"


def _is_kind(condition: Condition) -> bool:
    return condition.test == "in" and not condition.negated and "category" in condition.column.concepts


def _is_name(condition: Condition) -> bool:
    return condition.test == "in" and not condition.negated and condition.column.is_label


def _header(column: Field) -> str:
    return column.name.replace("_", " ").replace("\n", " ").lower()


def _cells(group: list[Condition]) -> str:
    cells = [_said(cell) for condition in group for cell in condition.values]
    more = len(cells) - MAX_CELLS_SAID
    return " or ".join(cells[:MAX_CELLS_SAID]) + f" or {more} more" * (more > 0)


def _said(cell: Cell) -> str:
    return f"{cell:.10g}" if isinstance(cell, float) else str(cell)


def _day(column: Field, text: Cell, later: int = 0) -> str:
    day = date.fromisoformat(str(text)) + timedelta(later)
    return yearless(str(day)) if column.year_assumed else f"{day:%A} {day.day} {day:%B %Y}"


def _ordered(order: Order) -> tuple[str, str]:
    """What goes before the rows' noun, and what goes last."""
    if not order.keys:
        return "", f"that comes {'most' if order.descending else 'least'} often"
    key, many = order.keys[0], f" {order.take}" * (order.take > 1)
    place = {0: "", 1: "second ", 2: "third "}.get(order.skip, f"{order.skip + 1}th ")
    if order.since:
        return place + ("previous" if order.descending else "next") + many, ""
    if key.kind in TEMPORAL or key is key.table.position:
        return (f"{place}last" if order.descending else place.strip() or "first") + many, ""
    return many.strip(), f"with the {place}{'highest' if order.descending else 'lowest'} {_header(key)}"


def _clause(group: list[Condition]) -> str:
    if group[0].is_held:
        return "(days off aside)"
    if group[0].test == "in" and not group[0].other:
        column = group[0].column
        said = f"{_PREPOSITIONS.get(column.kind) or f'with the {_header(column)}'} {_cells(group)}"
        said = f"for “{_cells(group)}”" if column.is_label and column.kind is Kind.TEXT else said
    else:
        said = " or ".join(map(_condition, group))
    return f"but not {said}" if group[0].negated else said


def _condition(condition: Condition) -> str:
    column, test, values = condition.column, condition.test, condition.values
    header, is_day = _header(column), column.kind is Kind.DATE and ":" not in str(values[:1])
    # Which of a row's dates or times is meant goes without saying, if it is the first.
    which = f" ({header})" if column not in column.table.of_kind(column.kind)[:1] else ""
    if test in ("in", "filled", "holds", *_PLAIN):
        return _PLAIN.get(test) or f"with {_cells([condition]) if test == 'in' else header}"
    if test == "weekdays":
        return "on " + " or ".join(f"{day_name[int(day or 0)]}s" for day in values)
    if condition.row:
        name = f"“{_cells([condition.row])}”"
        if test != "=" and (column.kind in TEMPORAL or column is column.table.position):
            return f"{_MOMENTS[test]} {name}"
        return f"with {header} {'like' if test == '=' else _AMOUNTS[test]} that of {name}"
    if test == "within":
        first, last = (_day(column, values[0]), _day(column, values[1], -1)) if is_day else values
        return (f"on {first}" if first == last else f"from {first} to {last}") + which
    if column.type not in (CellType.TEXT, CellType.NUMBER):
        return f"{_MOMENTS[test]} {_day(column, values[0]) if is_day else values[0]}{which}"
    if column.kind is Kind.YEAR or {"week", "session", "course"} & set(column.concepts):
        return f"{'in' if test == '=' else _MOMENTS[test]} {header} {_said(values[0])}"
    return f"with {header} {_AMOUNTS[test]} {_said(values[0])}"
