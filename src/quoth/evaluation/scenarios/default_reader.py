"""Quoth's own models, held to the passages that a scenario gives them."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from quoth.lectures.matchlstm.course import Reading, Stretch
from quoth.lectures.matchlstm.passages import pseudo_passages
from quoth.lectures.model_sets import ModelSet
from quoth.lectures.read import choosing, reading
from quoth.lectures.read.windows import MAX_WINDOW_WORDS, Window
from quoth.models.runtime import workers

SHORTLIST = 4
"""The passages of a chapter that are reranked."""


class DefaultReader:
    def __init__(self, model_set: ModelSet) -> None:
        self._model_set = model_set
        # Scenarios ask for the same text many times.
        self._embed = cache(lambda text: model_set.model("embedder").embed([text])[0])
        self._rerank = cache(lambda question, text: model_set.model("reranker").encode(question, text).score)
        self._readings: dict[tuple[str, int, range, str], Reading] = {}

    def read(self, pairs: Sequence[tuple[str, Window]]) -> list[Reading]:
        return list(workers().map(lambda pair: self._remembered(*pair), pairs))

    def select(self, question: str, passages: Sequence[Window]) -> Reading:
        """The answer in the passage that the reranker prefers, of those nearest to the question."""
        asked = self._embed(self._model_set.question_prefix + question)
        nearest = sorted(
            passages, key=lambda p: -self._embed(self._model_set.passage_prefix + p.text) @ asked
        )
        return self._remembered(
            question, max(nearest[:SHORTLIST], key=lambda p: self._rerank(question, p.text))
        )

    def _remembered(self, question: str, passage: Window) -> Reading:
        key = question, passage.source_id, passage.words, passage.text
        if key not in self._readings:
            self._readings[key] = self._read(question, passage)
        return self._readings[key]

    def _read(self, question: str, passage: Window) -> Reading:
        """A long passage is read a window at a time, and the spans of all its windows compete."""
        windows, parts = pseudo_passages(passage, MAX_WINDOW_WORDS), []
        for window in windows:
            place = window.source_id, window.words.start, window.words.stop
            reranked = self._rerank(question, window.text) if len(windows) > 1 else 0
            runs, logits = reading.read(question, window, self._model_set.model("reader"))
            parts.append(reading.candidates(runs, logits, [place], np.array([[reranked, 0]], np.float32), ()))
        candidates = choosing.Candidates.joined(parts)
        row, _ = next(choosing.ranked(candidates, choosing.calibration(self._model_set.name).weights))
        logits = candidates.scores[:, 0]
        total = np.logaddexp.reduce(logits, initial=0)  # No answer at all has a logit of 0.
        answer = Stretch(passage.source_id, range(*candidates.words[row].tolist()))
        return Reading(answer, float(-np.expm1(-float(total))), float(np.exp(logits[row] - total)))
