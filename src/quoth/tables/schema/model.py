"""The tables as a question sees them: what each column is about, and how they join."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from itertools import pairwise
from math import inf

from quoth.store.table_queries import quoted
from quoth.tables.tag.words import Phrase
from quoth.types.sheet import Cell, CellType


class Kind(StrEnum):
    """The question that a column answers."""

    PERSON = "person"
    PLACE = "place"
    CONTACT = "contact"
    DATE = "date"
    TIME = "time"
    WEEKDAY = "weekday"
    YEAR = "year"
    MONEY = "money"
    NUMBER = "number"
    FLAG = "flag"
    KEY = "key"
    TEXT = "text"


TEMPORAL = frozenset({Kind.DATE, Kind.TIME, Kind.WEEKDAY, Kind.YEAR})
YEARS = range(1000, 2200)
"""The whole numbers that may be years."""
MIN_NUMERIC_SHARE = 0.6

_LEADING_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")


@dataclass(eq=False)
class Table:
    name: str
    sheets: dict[int, str]
    """The ids and names of its sheets. Several with the same headers are one table."""
    row_count: int
    words: Phrase = ()
    concepts: tuple[str, ...] = ()
    fields: list["Field"] = field(default_factory=list, repr=False)
    label: "Field | None" = field(default=None, repr=False)
    """The column by which a row is named."""

    @cached_property
    def position(self) -> "Field":
        """A row's place in the sheet, as if it were a column."""
        return Field(self, "position", CellType.NUMBER, Kind.KEY, expression=f"{quoted(self.name)}._rowid_")

    @property
    def when(self) -> "Field | None":
        """The column that says on which day a row is."""
        return next(iter(self.of_kind(Kind.DATE) or self.of_kind(Kind.WEEKDAY)), None)

    @cached_property
    def all_concepts(self) -> set[str]:
        """Its own, and those of its columns."""
        return {*self.concepts, *(name for column in self.fields for name in column.concepts)}

    def of_kind(self, *kinds: Kind) -> list["Field"]:
        return [column for column in self.fields if column.kind in kinds]


@dataclass(eq=False)
class Field:
    table: Table
    name: str
    type: CellType
    kind: Kind = Kind.TEXT
    words: Phrase = ()
    concepts: tuple[str, ...] = ()
    values: tuple[Cell, ...] = field(default=(), repr=False)
    """The distinct values if `is_listed`, or else a sample."""
    is_listed: bool = True
    distinct: int = 0
    is_unique: bool = False
    mixed: bool = False
    position: int | None = None
    """In its sheets; None if it is worked out."""
    expression: str | None = None
    filled_share: float = 1.0
    year_assumed: bool = False
    """Its dates were written with no year, so the one they are stored with is not shown or tested."""
    is_link: bool = False
    is_range: bool = False
    """Its cells, such as `10-11`, are also held as a start and an end in columns of their own."""
    breaks: tuple[Cell, ...] = field(default=(), repr=False)
    """Its cells that say that nothing is held: `No class`, `Spring break`."""

    @property
    def path(self) -> str:
        return f"{self.table.name}.{self.name}"

    @property
    def sql(self) -> str:
        return (
            f"({self.expression}\n)" if self.expression else f"{quoted(self.table.name)}.{quoted(self.name)}"
        )

    @property
    def is_label(self) -> bool:
        return self.table.label is self

    @property
    def has_times(self) -> bool:
        return self.type in (CellType.TIME, CellType.DATETIME)

    @cached_property
    def numbers(self) -> frozenset[float]:
        """Its numbers, or those that its texts start with, as `451 m` and `3rd` do."""
        if self.type is not CellType.TEXT:
            return frozenset(value for value in self.values if isinstance(value, int | float))
        found = [match[0] for value in self.values if (match := _LEADING_NUMBER.match(str(value)))]
        is_numeric = not self.is_range and len(found) > MIN_NUMERIC_SHARE * len(self.values)
        return frozenset(float(text.replace(",", "")) for text in found if is_numeric)

    @cached_property
    def bounds(self) -> tuple[float, float]:
        return min(self.numbers, default=-inf), max(self.numbers, default=inf)

    @property
    def is_numeric(self) -> bool:
        is_name = self.kind in (Kind.KEY, Kind.CONTACT)
        return not is_name and (self.type is CellType.NUMBER or bool(self.numbers))

    @cached_property
    def is_serial(self) -> bool:
        """Whether it numbers the rows, as a week or a lesson does, and measures nothing."""
        steps = [b - a for a, b in pairwise(v for v in self.values if isinstance(v, int))]
        return self.kind is Kind.NUMBER and steps.count(1) > max(MIN_NUMERIC_SHARE * len(steps), 1)

    @cached_property
    def end(self) -> "Field | None":
        """The column at which ends what starts at this one."""
        later = self.table.fields[(self.position or 0) + 1 :]
        return next((c for c in later if c.type is self.type and {"end", "closing"} & {*c.concepts}), None)

    @property
    def is_measure(self) -> bool:
        return self.kind in (Kind.NUMBER, Kind.MONEY) and not (self.is_unique and "code" in self.concepts[:1])


@dataclass(frozen=True, slots=True)
class Link:
    """Each row of `child`'s table names one row of `parent`'s."""

    child: Field
    parent: Field
    is_role: bool = False
    """The parent has a role, as a marker has for an essay, so the link is taken only if it is meant."""

    def other(self, table: Table) -> Table:
        return self.parent.table if self.child.table is table else self.child.table


@dataclass
class Schema:
    tables: list[Table]
    links: list[Link]
    filters: list[Field] = field(default_factory=list)
    """The conditions that domain files define, as columns that are true or false."""

    @property
    def fields(self) -> list[Field]:
        return [column for table in self.tables for column in table.fields]

    @cached_property
    def numbered_headers(self) -> set[tuple[str, ...]]:
        """Such as `Quiz 2`, whose number is a part of the column's name and no value."""
        return {pair for column in self.fields for pair in pairwise(column.words) if pair[1].isdigit()}

    def class_of(self, column: Field) -> str:
        """The word that stands for its values in a pattern. Linked columns share it."""
        parent = next((link.parent for link in self.links if link.child is column), column)
        return f"<{parent.path}>"

    def routes(self, root: Table, preferred: Collection[Field] = ()) -> dict[Table, tuple[Link, ...]]:
        """The shortest way to each table within reach, through the preferred columns if it can be."""
        links = sorted(self.links, key=lambda link: link.child not in preferred)
        found: dict[Table, tuple[Link, ...]] = {root: ()}
        queue = [root]
        for table in queue:
            for link in links:
                if table in (link.child.table, link.parent.table) and link.other(table) not in found:
                    found[link.other(table)] = (*found[table], link)
                    queue.append(link.other(table))
        return found
