"""Relations, their patterns, and what an entailment engine does with them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Protocol

from quoth.tables.tag.words import Phrase


@dataclass(frozen=True, slots=True)
class Relation:
    """`ask:films.director` is entailed by asking for the column, `given:films.director` by its verbs.

    In a pattern, angle brackets stand for any entity of a class: `directed by <films.director>`.
    """

    name: str
    patterns: tuple[Phrase, ...]
    threshold: float | None = None
    """The score at which a pattern is entailed; None for the engine's own."""


@dataclass(frozen=True, slots=True)
class Match:
    relation: str
    score: float
    positions: tuple[int, ...]
    """The words of the question that it accounts for."""
    is_derived: bool = False
    """The question has another form of the word, as `priced` is of `price`."""


class Engine(Protocol):
    def entailed(self, question: Sequence[str]) -> list[Match]:
        """The patterns that reach their relation's threshold."""

    def suggested(self, question: Sequence[str], unexplained: Collection[int]) -> list[Match]:
        """What words that no pattern accounts for may mean. The caller judges the scores."""


def is_slot(word: str) -> bool:
    return len(word) > 2 and word.startswith("<")
