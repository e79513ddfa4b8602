"""The things that a stretch of a question may be."""

from dataclasses import dataclass, field
from datetime import date

from quoth.tables.schema.model import Field, Table
from quoth.types.sheet import Cell


@dataclass(slots=True, kw_only=True, eq=False)
class Mention:
    start: int
    stop: int
    optional: bool = False
    """Its words are so common that they may mean nothing here."""


@dataclass(frozen=True, slots=True)
class NamedCells:
    """The cells of one column that some words name. With none, the column lacks what was named."""

    cells: tuple[Cell, ...]
    score: float
    is_whole: bool = True
    is_exact: bool = True
    """Said as it is written, but for its ending."""
    namesakes: tuple[Cell, ...] = ()
    """Longer cells that also hold the words: "Sampling 2", where "Sampling" is named whole."""
    guess: str = ""
    """How it was guessed, if the words are not those of any cell."""


@dataclass(slots=True, kw_only=True, eq=False)
class Value(Mention):
    found: dict[Field, NamedCells] = field(default_factory=dict)


@dataclass(slots=True, kw_only=True, eq=False)
class Cue(Mention):
    """Words that entail relations: nouns can be asked for, and verbs only point at a column or table."""

    nouns: dict[Field | Table, float] = field(default_factory=dict)
    verbs: dict[Field | Table, float] = field(default_factory=dict)
    is_interrogative: bool = False
    is_guess: bool = False

    def score(self, subject: Field | Table) -> float:
        """How well it fits. A guess's cosine is spread out, so that a poor one counts against."""
        score = max(self.nouns.get(subject, 0), self.verbs.get(subject, 0))
        return 4 * (score - 0.6) if self.is_guess else score


@dataclass(slots=True, kw_only=True, eq=False)
class Operator(Mention):
    name: str
    scale: tuple[str, ...] = ()
    """The concepts that an adjective measures, or the kind of column that a question word asks for."""


@dataclass(slots=True, kw_only=True, eq=False)
class Number(Mention):
    value: float
    is_ordinal: bool = False
    is_minutes: bool = False
    """It is a length of time, turned into minutes."""


@dataclass(slots=True, kw_only=True, eq=False)
class Days(Mention):
    """A stretch of days with both ends included, or days of the week, or both: "on Friday" may be either."""

    first: date | None = None
    last: date | None = None
    weekdays: frozenset[int] = frozenset()
    any_year: bool = False
    to_end: bool = False
    """It was named by its end: "before the end of May" includes May."""


@dataclass(slots=True, kw_only=True, eq=False)
class Clock(Mention):
    """A time of day in minutes, or with `until` a part of the day."""

    minutes: int
    until: int | None = None
    either_half: bool = False
    """ "At seven" may be morning or evening."""
