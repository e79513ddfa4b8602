"""A trained MatchLSTM, answering from passages."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import tanh
from pathlib import Path
from typing import Self

import numpy as np
import torch

from quoth.errors import ModelError
from quoth.lectures.matchlstm import saving
from quoth.lectures.matchlstm.course import Reading, Stretch
from quoth.lectures.matchlstm.network import MatchLSTM, Output, Padded
from quoth.lectures.matchlstm.quoting import Pointed
from quoth.lectures.matchlstm.vectors import WordVectors
from quoth.lectures.model_sets import MODEL_SETS
from quoth.lectures.read import spans
from quoth.lectures.read.windows import Window
from quoth.types.arrays import Floats

READ_AT_ONCE = 32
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
    def point(self, pairs: Sequence[tuple[str, Window]]) -> list[Pointed]:
        """The network's outputs for each question and passage."""
        order = sorted(range(len(pairs)), key=lambda row: len(pairs[row][1].words))
        pointed = {}
        for first in range(0, len(order), READ_AT_ONCE):
            rows = order[first : first + READ_AT_ONCE]
            output = self.run([pairs[row] for row in rows])
            logits = output.relevance.tolist()
            for row, boundaries, logit in zip(rows, output.boundaries.exp().numpy(), logits, strict=True):
                pointed[row] = Pointed(boundaries[:, : len(pairs[row][1].words)], logit)
        return [pointed[row] for row in range(len(pairs))]

    def read(self, pairs: Sequence[tuple[str, Window]]) -> list[Reading]:
        """For each question and passage, the likeliest answer in that passage, as the paper takes it."""
        readings = []
        for (_, passage), (boundaries, logit) in zip(pairs, self.point(pairs), strict=True):
            (start, end, share), theta = likeliest_span(boundaries), (1 + tanh(logit / 2)) / 2
            readings.append(
                Reading(Stretch(passage.source_id, passage.words[start:end]), theta, theta * share)
            )
        return readings

    def select(self, question: str, passages: Sequence[Window]) -> Reading:
        """The answer in the passage with the highest theta."""
        return max(self.read([(question, passage) for passage in passages]), key=lambda r: r.relevance)


def likeliest_span(boundaries: Floats) -> tuple[int, int, float]:
    """The first and end word that maximise p(first) p(last), and the chance of an answer about there."""
    firsts, lasts = np.triu_indices(boundaries.shape[1])
    chances = boundaries[0, firsts] * boundaries[1, lasts]
    best = int(chances.argmax())
    words = np.column_stack([firsts, lasts + 1])
    (f1,), _ = spans.overlap(words[best : best + 1], words)
    return int(firsts[best]), int(lasts[best]) + 1, float(chances[f1 >= SAME_ANSWER_F1].sum())
