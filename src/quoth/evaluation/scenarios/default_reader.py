"""Quoth's own models, held to the passages that a scenario gives them."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from quoth.lectures.matchlstm.course import Reading, Stretch
from quoth.lectures.matchlstm.passages import pseudo_passages
from quoth.lectures.model_sets import ModelSet, Role
from quoth.lectures.read.spans import Spans, overlap
from quoth.lectures.read.windows import Window
from quoth.lectures.retrieve.framing import unframed
from quoth.models.runtime import workers

SHORTLIST = 4
"""The passages of a chapter that are read."""
MAX_WINDOW_WORDS = 190


class DefaultReader:
    def __init__(self, model_set: ModelSet) -> None:
        self._model_set = model_set
        # Scenarios ask for the same text many times.
        self._embed = cache(lambda text: model_set.model("embedder").embed([text])[0])
        self._readings: dict[tuple[str, int, range, str], Reading] = {}

    def read(self, pairs: Sequence[tuple[str, Window]]) -> list[Reading]:
        return list(workers().map(lambda pair: self._remembered(*pair), pairs))

    def select(self, question: str, passages: Sequence[Window]) -> Reading:
        """The answer in the most relevant passage, of those nearest to the question."""
        asked = self._embed(self._model_set.question_prefix + question)
        nearest = sorted(
            passages, key=lambda p: -self._embed(self._model_set.passage_prefix + p.text) @ asked
        )
        readings = self.read([(question, passage) for passage in nearest[:SHORTLIST]])
        return max(readings, key=lambda reading: reading.relevance)

    def _remembered(self, question: str, passage: Window) -> Reading:
        key = question, passage.source_id, passage.words, passage.text
        if key not in self._readings:
            self._readings[key] = self._read(question, passage)
        return self._readings[key]

    def _read(self, question: str, passage: Window) -> Reading:
        """A long passage is read a window at a time, and the spans of all its windows compete."""
        role: Role = "reader" if "reader" in self._model_set.checkpoints else "reranker"
        runs = list(map(Spans, pseudo_passages(passage, MAX_WINDOW_WORDS)))
        words = np.concatenate([each.words for each in runs])
        logits = np.concatenate([each.read(unframed(question), self._model_set.model(role)) for each in runs])
        total = np.logaddexp.reduce(logits, initial=0)  # No answer at all has a logit of 0.
        expected_f1 = (overlap(words, words)[0] * np.exp(logits - total)).sum(axis=1)
        answer = Stretch(passage.source_id, range(*words[expected_f1.argmax()].tolist()))
        return Reading(answer, float(-np.expm1(-float(total))), float(expected_f1.max()))
