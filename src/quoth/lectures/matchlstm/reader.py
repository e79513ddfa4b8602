"""A trained MatchLSTM, answering from passages."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch

from quoth.errors import ModelError
from quoth.lectures.matchlstm import saving
from quoth.lectures.matchlstm.course import Reading, Stretch
from quoth.lectures.matchlstm.network import MatchLSTM, Output, Padded
from quoth.lectures.matchlstm.vectors import WordVectors
from quoth.lectures.model_sets import MODEL_SETS
from quoth.lectures.read import spans
from quoth.lectures.read.windows import Window
from quoth.types.arrays import Floats

READ_AT_ONCE = 32
RELEVANT = 0.5
"""The theta from which the scorer takes a passage to hold the answer."""
SAME_ANSWER_F1 = 0.3
"""A span that overlaps the likeliest by this much counts towards its confidence."""


@dataclass(frozen=True, slots=True)
class Reader:
    network: MatchLSTM
    vectors: WordVectors

    @classmethod
    def load(cls, path: Path) -> Self:
        weights, record = saving.load(path)
        try:
            vectors = WordVectors(MODEL_SETS[record["suite"]])
            network = MatchLSTM(vectors.width, record["hidden"])
            network.load_state_dict(weights)
        except (KeyError, RuntimeError) as error:
            raise ModelError(f"{path} is not a finished reader; give the file named by --output.") from error
        return cls(network.eval(), vectors)

    def run(self, pairs: Sequence[tuple[str, Window]]) -> Output:
        questions = Padded.of([self.vectors(question.split()) for question, _ in pairs])
        passages = Padded.of([self.vectors(passage.text.split(" ")) for _, passage in pairs])
        output: Output = self.network(passages, questions)
        return output

    @torch.inference_mode()
    def read(self, pairs: Sequence[tuple[str, Window]]) -> list[Reading]:
        """For each question and passage, the likeliest answer in that passage."""
        order = sorted(range(len(pairs)), key=lambda row: len(pairs[row][1].words))
        readings = {}
        for first in range(0, len(order), READ_AT_ONCE):
            rows = order[first : first + READ_AT_ONCE]
            output = self.run([pairs[row] for row in rows])
            thetas = output.relevance.sigmoid().tolist()
            for row, boundaries, theta in zip(rows, output.boundaries.exp().numpy(), thetas, strict=True):
                passage = pairs[row][1]
                start, end, share = likeliest_span(boundaries[:, : len(passage.words)])
                readings[row] = Reading(
                    Stretch(passage.source_id, passage.words[start:end]), theta, theta * share
                )
        return [readings[row] for row in range(len(pairs))]

    def select(self, question: str, passages: Sequence[Window]) -> Reading:
        """The answer in the passage with the highest theta."""
        return self.answer(question, passages)[1][0]

    def answer(self, question: str, passages: Sequence[Window]) -> tuple[bool, list[Reading]]:
        """Whether any passage answers the question, and each one's answer, the most relevant first."""
        readings = self.read([(question, passage) for passage in passages])
        readings.sort(key=lambda reading: -reading.relevance)
        return any(reading.relevance >= RELEVANT for reading in readings), readings


def likeliest_span(boundaries: Floats) -> tuple[int, int, float]:
    """The first and end word that maximise p(first) p(last), and the chance of an answer about there."""
    firsts, lasts = np.triu_indices(boundaries.shape[1])
    chances = boundaries[0, firsts] * boundaries[1, lasts]
    best = int(chances.argmax())
    words = np.column_stack([firsts, lasts + 1])
    (f1,), _ = spans.overlap(words[best : best + 1], words)
    return int(firsts[best]), int(lasts[best]) + 1, float(chances[f1 >= SAME_ANSWER_F1].sum())
