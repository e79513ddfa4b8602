"""What asking and searching return."""

from dataclasses import dataclass, field
from typing import Literal

from quoth.types.record import OPTIONAL, Record
from quoth.types.sheet import Cell
from quoth.types.transcript import Seconds

SURE = 0.8
"""Below this confidence an answer is shown as "possibly"."""

Outcome = Literal["sure", "possibly", "not covered"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Moment(Record):
    """A place in the course: a range of one source's stored words, with their time or page."""

    text: str
    """The words, exactly as they were said or written."""
    source: str
    """The source's name, which ends in its file's name."""
    start: Seconds | None
    """Seconds into the recording. Text without times has none."""
    end: Seconds | None
    source_id: int
    words: range
    """Positions in the source's transcript. In JSON, the first and the one after the last."""
    before: str = ""
    """A few of the words that come before it."""
    after: str = ""
    """A few of the words that follow it."""
    heading: str | None = field(default=None, metadata=OPTIONAL)
    """The heading that it stands under, in a document."""
    page: int | None = field(default=None, metadata=OPTIONAL)
    """The page or slide, from 1, in a file that has them."""
    on_screen: bool = field(default=False, metadata=OPTIONAL)
    """Shown in the video, not said. `words` are then positions in `transcript(source, on_screen=True)`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Quote(Moment):
    """A moment offered as an answer."""

    leading = ("kind",)

    kind: Literal["quote"] = field(default="quote", repr=False)
    confidence: float
    """An estimate, from 0 to 1, of the probability that it answers the question."""
    lecturer_answered: str | None = field(default=None, metadata=OPTIONAL)
    """The like question to which the lecturer gave this answer. If they typed it, `source_id` is 0."""


@dataclass(frozen=True, slots=True, kw_only=True)
class TableAnswer(Record):
    """Rows from the tables, offered as an answer."""

    kind: Literal["table"] = field(default="table", repr=False)
    text: str
    """The asked-for cells as one line."""
    columns: tuple[str, ...]
    """The asked-for columns first, then some that give context."""
    rows: tuple[tuple[Cell, ...], ...]
    relations: tuple[str, ...]
    """The names of the relations that the question was found to ask for."""
    understood: str
    """The question as Quoth took it, in words."""
    sql: str
    """The query that gave the rows."""
    parameters: tuple[Cell, ...]
    """The values of the query's placeholders."""
    confidence: float
    """An estimate, from 0 to 1, of the probability that it answers the question."""
    truncated: bool = False
    """More rows matched than an answer may hold."""
    source_ids: tuple[int, ...] = ()
    """The sources whose rows the query read."""


@dataclass(frozen=True, slots=True)
class Reply(Record):
    """The response to one question."""

    leading = ("question", "answered", "outcome")

    question: str
    """What was typed or heard."""
    answered: bool
    """When false, the course does not cover the question, and `answers` are only the nearest moments."""
    answers: tuple[Quote | TableAnswer, ...]
    """Best first. No two overlap."""
    searched: tuple[int, int] | None = field(default=None, metadata=OPTIONAL)
    """Sources searched and sources in all, while some are unfinished or failed."""
    parts: int = field(default=1, metadata=OPTIONAL)
    """How many of the first `answers` together are the answer, as for a comparison or an overview."""
    carried: str | None = field(default=None, metadata=OPTIONAL)
    """For a follow-up, the earlier question that it was taken to go on from."""
    unread: tuple[int, int] | None = field(default=None, metadata=OPTIONAL)
    """The course's files that were passed over and its files in all, where those are a large share."""

    @property
    def outcome(self) -> Outcome:
        """How the reply is shown: "sure", "possibly" below a confidence of 0.8, or "not covered"."""
        if not self.answered:
            return "not covered"
        return "sure" if self.answers[0].confidence >= SURE else "possibly"
