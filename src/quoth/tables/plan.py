"""A question as it was understood, ready to become SQL."""

from dataclasses import dataclass, field

from quoth.tables.schema.model import Field, Filter, Link, Table
from quoth.tables.tag.mentions import Mention
from quoth.types.sheet import Cell


@dataclass(slots=True, eq=False)
class Condition:
    subject: Field | Filter
    sql: str
    parameters: tuple[Cell, ...]
    said: str
    mention: Mention
    pins: bool = False
    """It names the column's value, which is then not what is asked."""
    opposite: Field | None = None
    """Where a value may be in either of two columns, the other one: whom the Lions play."""
    negated: bool = False
    alternative: bool = False
    """Either this or the one before it."""


@dataclass(slots=True)
class Ranking:
    """Keep the rows that come first in an order; with no `keys`, the answers that have the most rows."""

    keys: tuple[str, ...]
    descending: bool
    said: str
    columns: tuple[Field, ...] = ()
    parameters: tuple[Cell, ...] = ()
    take: int = 1
    skip: int = 0


@dataclass(slots=True)
class Plan:
    root: Table
    asked: list[Field] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)
    ranking: Ranking | None = None
    aggregate: str | None = None
    """`count`, `sum` or `average`, of the first asked column or, with none, of the rows of `counted`."""
    counted: Table | None = None
    group: Field | None = None
    joins: list[Link] = field(default_factory=list)
    score: float = 0.0
    is_guess: bool = False


class Unexplained(Exception):  # noqa: N818
    """This reading leaves part of the question out. It never leaves the package."""
