"""The tables as a question sees them: what each column is about, and how they join."""

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import StrEnum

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


@dataclass(eq=False, slots=True)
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

    @property
    def row_id(self) -> str:
        return f"{quoted(self.name)}._rowid_"

    def of_kind(self, *kinds: Kind) -> list["Field"]:
        return [column for column in self.fields if column.kind in kinds]


@dataclass(eq=False, slots=True)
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
    parameters: tuple[Cell, ...] = ()
    """Of the expression."""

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


@dataclass(frozen=True, slots=True, eq=False)
class Filter:
    """A condition written in a domain file."""

    name: str
    table: Table
    sql: str


@dataclass(slots=True)
class Schema:
    tables: list[Table]
    links: list[Link]
    filters: list[Filter] = field(default_factory=list)

    @property
    def fields(self) -> list[Field]:
        return [column for table in self.tables for column in table.fields]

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
