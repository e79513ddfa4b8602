"""What a class asked, and what its lecturer answered."""

from dataclasses import dataclass

from quoth.types.record import Record
from quoth.types.transcript import Seconds


@dataclass(frozen=True, slots=True, kw_only=True)
class QuestionGroup(Record):
    """Questions that ask the same thing."""

    question: str
    """The commonest wording."""
    count: int
    uncovered: int
    """How many of them the course did not answer."""
    unhelpful: int
    """How many of their answers a student marked as unhelpful."""
    wordings: tuple[str, ...]
    """The commonest first."""
    last_asked: str
    """The day, as in 2027-03-17."""
    folder: str | None
    """The course, where they were asked through a learning platform."""
    answer_id: int | None
    """The lecturer's answer that they would get now."""


@dataclass(frozen=True, slots=True, kw_only=True)
class AskedMoment(Record):
    """A minute of a recording, or a page or section, to which questions led."""

    source: str
    source_id: int
    start: Seconds | None
    page: int | None
    heading: str | None
    words: range
    """Of the quote that was given most often there."""
    count: int


@dataclass(frozen=True, slots=True, kw_only=True)
class ClassQuestions(Record):
    """The question log, summed up."""

    total: int
    kept_days: int
    """For how long a question is kept. With 0, none is."""
    groups: tuple[QuestionGroup, ...]
    """Those that still need an answer first, and then the commonest."""
    moments: tuple[AskedMoment, ...]
    """The most asked about first."""


@dataclass(frozen=True, slots=True, kw_only=True)
class LecturerAnswer(Record):
    """An answer that is given, as the lecturer's, to anyone who asks its question or the like."""

    id: int
    question: str
    text: str
    """What the lecturer typed, or the words of the moment that they chose."""
    folder: str | None = None
    """The course that it is for. With none, it is for the library as a whole."""
    source_id: int | None = None
    words: range | None = None
    """The chosen moment's place in its source. A typed answer has none."""
