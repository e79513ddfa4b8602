"""A query as a typed tree, with no SQL in it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from quoth.tables.schema.model import Field, Link, Table
from quoth.types.sheet import Cell

Aggregate = Literal["count", "sum", "average", "difference"]


@dataclass(frozen=True, slots=True)
class Condition:
    """A test that a row's cell must pass.

    | `test`              | `values`                                   | `other`                          |
    | `in`                | cells                                      | a second column that may hold it |
    | `=`, `<`, `>=`, ... | the bound, unless `row` names its row      |                                  |
    | `within`            | two days or times; the second is outside   | the column at which the row ends |
    | `running`           | a time                                     | the column at which the row ends |
    | `weekdays`          | numbers, Monday being 0                    |                                  |
    | `upcoming`, `past`  | today and the time                         | the column of times              |
    | `filled`, `holds`   | none: the cell has a value, or it is true  |                                  |
    """

    column: Field
    test: str
    values: tuple[Cell, ...] = ()
    other: Field | None = None
    row: "Condition | None" = None
    negated: bool = False

    @property
    def is_held(self) -> bool:
        """Whether it leaves out just the days on which nothing is held."""
        return self.negated and bool(self.values) and self.values == self.column.breaks

    def is_rival(self, other: "Condition") -> bool:
        """Whether no row could meet both, so that a question which names both means either."""
        if (self.column, self.test) != (other.column, other.test) or self.negated or other.negated:
            return False
        if self.test == "within":  # Days and times of day may test the same column.
            return len(str(self.values[0])) == len(str(other.values[0]))
        return self.test in ("in", "=", "weekdays") and set(self.values).isdisjoint(other.values)


@dataclass(frozen=True, slots=True)
class Order:
    """Keep the rows that come first by the `keys`; with none, the answers that have the most rows."""

    keys: tuple[Field, ...]
    descending: bool = False
    take: int = 1
    skip: int = 0
    since: datetime | None = None
    """The moment from which "next" or "previous" is counted."""


@dataclass(frozen=True, slots=True)
class Selection:
    """What is asked for: some columns, or an aggregate of one column or of the table's rows."""

    table: Table
    columns: tuple[Field, ...] = ()
    aggregate: Aggregate | None = None
    group: Field | None = None


@dataclass(frozen=True, slots=True)
class Query:
    """One reading of a question."""

    selection: Selection
    conditions: tuple[Condition, ...] = ()
    order: Order | None = None
    joins: tuple[Link, ...] = ()

    @property
    def tables(self) -> list[Table]:
        """The selection's table, and then those that are joined to it."""
        joined = (column.table for link in self.joins for column in (link.child, link.parent))
        return list(dict.fromkeys((self.selection.table, *joined)))

    @property
    def pinned(self) -> set[Field]:
        """The columns whose one value the question gives."""
        exact = (c for c in self.conditions if c.test in ("in", "=") and not c.negated and not c.other)
        return {group[0].column for group in choices(exact) if sum(len(c.values) for c in group) == 1}


def choices(conditions: Iterable[Condition]) -> list[list[Condition]]:
    """The conditions in groups. A row must meet one of each group."""
    groups: list[list[Condition]] = []
    for condition in conditions:
        if group := next((group for group in groups if group[0].is_rival(condition)), None):
            group.append(condition)
        else:
            groups.append([condition])
    return groups
