"""A course whose questions are labelled with ranges of its words."""

from collections.abc import Sequence
from dataclasses import dataclass

from quoth.lectures.read.windows import Window
from quoth.types.transcript import Word, text_of


@dataclass(frozen=True, slots=True)
class Stretch:
    source_id: int
    words: range

    def shared_with(self, passage: Window) -> int:
        """How many of its words the passage has."""
        if passage.source_id != self.source_id or not passage.sentences:
            return 0
        return max(min(self.words.stop, passage.words.stop) - max(self.words.start, passage.words.start), 0)


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    answers: tuple[Stretch, ...]
    """Alternatives. There are none where the course does not answer it."""
    lure: Stretch | None = None
    """What an unanswerable question was written to look like, as in SQuAD 2.0."""


@dataclass(frozen=True, slots=True)
class Course:
    documents: Sequence[Window]
    """Each whole text, with its index as `source_id`."""
    questions: Sequence[Question]
    language: str

    def words(self, source_id: int) -> list[Word]:
        return [word for sentence in self.documents[source_id].sentences for word in sentence.words]

    def text(self, stretch: Stretch) -> str:
        return text_of(self.words(stretch.source_id)[stretch.words.start : stretch.words.stop])


@dataclass(frozen=True, slots=True)
class Reading:
    """What a reader makes of one passage."""

    answer: Stretch
    relevance: float
    """Theta: how likely it is that the passage holds the answer."""
    confidence: float
    """How likely it is that the answer is about where this says."""
