"""What asking and searching return."""

from dataclasses import dataclass
from typing import Any, Literal

from quoth.sheet import Cell
from quoth.transcript import Seconds

SURE = 0.8
"""Below this confidence an answer is shown as "possibly"."""

Outcome = Literal["sure", "possibly", "not covered"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Moment:
    """A range of one source's stored words."""

    text: str
    source: str
    start: Seconds | None
    end: Seconds | None
    source_id: int
    words: range
    """Positions in the source's transcript."""
    before: str = ""
    after: str = ""
    page: int | None = None
    """In a slide file, from 1."""
    on_screen: bool = False
    """Shown in the video, not said. `words` are then positions in `transcript(source, on_screen=True)`."""

    def to_json(self) -> dict[str, Any]:
        shown = {"page": self.page, "on_screen": self.on_screen}
        return {
            "text": self.text,
            "source": self.source,
            "start": self.start,
            "end": self.end,
            "source_id": self.source_id,
            "words": [self.words.start, self.words.stop],
            "before": self.before,
            "after": self.after,
            **{name: value for name, value in shown.items() if value},
        }


@dataclass(frozen=True, slots=True, kw_only=True)
class Quote(Moment):
    """A moment offered as an answer."""

    confidence: float

    def to_json(self) -> dict[str, Any]:
        return {"kind": "quote", **Moment.to_json(self), "confidence": self.confidence}


@dataclass(frozen=True, slots=True, kw_only=True)
class TableAnswer:
    """Rows from the tables, with the asked-for columns first."""

    text: str
    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    relations: tuple[str, ...]
    understood: str
    """The question as Quoth took it, in words."""
    sql: str
    parameters: tuple[Cell, ...]
    confidence: float
    truncated: bool = False
    """More rows matched than an answer may hold."""

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": "table",
            "text": self.text,
            "columns": list(self.columns),
            "rows": [list(row) for row in self.rows],
            "relations": list(self.relations),
            "understood": self.understood,
            "sql": self.sql,
            "parameters": list(self.parameters),
            "confidence": self.confidence,
            "truncated": self.truncated,
        }


@dataclass(frozen=True, slots=True)
class Reply:
    """The response to one question. When it is not `answered`, `answers` are the nearest moments."""

    question: str
    answered: bool
    answers: tuple[Quote | TableAnswer, ...]
    searched: tuple[int, int] | None = None
    """Sources searched and sources in all, while some are unfinished or failed."""

    @property
    def outcome(self) -> Outcome:
        if not self.answered:
            return "not covered"
        return "sure" if self.answers[0].confidence >= SURE else "possibly"

    def to_json(self) -> dict[str, Any]:
        searched = {"searched": list(self.searched)} if self.searched else {}
        return {
            "question": self.question,
            "answered": self.answered,
            "outcome": self.outcome,
            "answers": [answer.to_json() for answer in self.answers],
            **searched,
        }
