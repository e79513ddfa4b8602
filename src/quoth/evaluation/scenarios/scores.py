"""Each question's score in one scenario, on one transcript."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from quoth.evaluation.bootstrap import Estimate, bootstrap
from quoth.evaluation.lectures import word_scores
from quoth.evaluation.scenarios.passages import PassageSearch
from quoth.lectures.matchlstm.course import Course, Reading
from quoth.lectures.read.windows import Window

ANSWERABLE_DECLINED = 0.1
"""The operating point at which readers are compared."""


class PassageReader(Protocol):
    def read(self, pairs: Sequence[tuple[str, Window]]) -> list[Reading]: ...

    def select(self, question: str, passages: Sequence[Window]) -> Reading: ...


@dataclass(frozen=True, slots=True)
class Selected:
    f1: list[float]
    picked: list[float]
    """Whether the passage was a right one. Both have an entry for each answerable question."""
    relevances: list[tuple[float, bool]]
    """For every question: its best passage's, and whether it is answerable."""


class Trial:
    """A transcript cut to one length. Scores are in the order of the answerable questions."""

    def __init__(self, course: Course, passages: Sequence[Window], searches: Sequence[PassageSearch]) -> None:
        self._course, self._passages, self._searches = course, passages, searches
        self._known = {row: passages[s.known] for row, s in enumerate(searches) if s.known is not None}
        self._labels = [list(map(course.text, question.answers)) for question in course.questions]

    def known(self, reader: PassageReader) -> list[float]:
        rows = [row for row, passage in self._known.items() if passage.sentences]
        readings = reader.read([(self._course.questions[row].text, self._known[row]) for row in rows])
        given = {row: self._course.text(reading.answer) for row, reading in zip(rows, readings, strict=True)}
        return [self._f1(given.get(row, ""), row) for row in self._known]

    def selected(self, reader: PassageReader, track: Callable[[float, float], None]) -> Selected:
        found = Selected([], [], [])
        for row, search in enumerate(self._searches):
            chapter = [self._passages[index] for index in search.chapter if self._passages[index].sentences]
            reading = reader.select(self._course.questions[row].text, chapter) if chapter else None
            found.relevances.append((reading.relevance if reading else 0, row in self._known))
            if row in self._known:
                found.f1.append(self._f1(self._course.text(reading.answer), row) if reading else 0)
                right = (self._passages[index] for index in search.right)
                found.picked.append(reading is not None and any(map(reading.answer.shared_with, right)))
            track(row + 1, len(self._searches))
        return found

    def whole_passage(self) -> list[float]:
        return [self._f1(passage.text, row) for row, passage in self._known.items()]

    def random_sentence(self) -> list[float]:
        """The mean over all of them, which is what a random one scores on average."""
        return [
            fmean([self._f1(sentence.text, row) for sentence in passage.sentences] or [0])
            for row, passage in self._known.items()
        ]

    def random_passage(self) -> list[float]:
        return [len(self._searches[row].right) / len(self._searches[row].chapter) for row in self._known]

    def _f1(self, given: str, row: int) -> float:
        return max(word_scores(given, label)[0] for label in self._labels[row])


def declined(relevances: Sequence[tuple[float, bool]]) -> Estimate:
    """The share of unanswerable questions below the threshold that declines a tenth of the answerable."""

    def share(rows: NDArray[np.float64]) -> float:
        answerable, others = (rows[rows[:, 1] == kind, 0] for kind in (1, 0))
        if not (len(answerable) and len(others)):
            return 0.0
        return float(np.mean(others < np.quantile(answerable, ANSWERABLE_DECLINED)))

    return bootstrap(relevances, share)
