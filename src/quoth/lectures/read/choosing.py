"""From the scores of spans to the answers, and how far to trust each.

The scores give a probability for each span being the answer. The span chosen is not the likeliest, but the
one with the highest expected utility (minimum Bayes risk): a sentence more, where the reader cannot decide.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from quoth.lectures.model_sets import WEIGHTS
from quoth.lectures.read.spans import USUAL_WORDS, overlap
from quoth.types.arrays import Floats

WHOLE_SHARE = 0.8
WHOLE_UTILITY = 0.1
"""What holding that share of the answer is worth, beside word F1: too many words beat too few."""
IN_TIME_UTILITY = 0.25
LEAD_IN_WORDS = 22
"""What it is worth that playback reaches the answer within about ten seconds."""
UNFINISHED_COST = 0.15
"""Of a quote's utility, where it surely stops in mid-sentence."""
APART_S = 30
APART_WORDS = 15
"""Answers nearer to each other than this are one place; text without times is measured in words."""


@dataclass(frozen=True, slots=True)
class Candidates:
    """All the spans read for one question, a row each."""

    sources: NDArray[np.int64]
    words: NDArray[np.int64]
    starts: Floats
    """NaN in text without times."""
    closings: Floats
    scores: Floats
    """`[spans, 3]`: the reader's, and the reranker's and retriever's for the span's window."""
    evidence: Sequence[float]
    """About the question as a whole: the best cosine, and the share of its terms that the course has."""

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        columns = zip(*((p.sources, p.words, p.starts, p.closings, p.scores) for p in parts), strict=True)
        sources, words, starts, closings, scores = map(np.concatenate, columns)
        return cls(sources, words, starts, closings, scores, parts[0].evidence)


@dataclass(frozen=True, slots=True)
class Calibration:
    """Fitted on courses that the adapters had not seen, by `training/calibrate.py`."""

    weights: list[float]
    covered: list[float]
    """Logistic weights over `features`: that the course answers the question at all."""
    right: list[float]
    """The same, that this span is the answer if there is one."""
    decline_below: float

    def covers(self, features: Sequence[float]) -> bool:
        return probability(self.covered, features) >= self.decline_below

    def confidence(self, features: Sequence[float]) -> float:
        return round(probability(self.covered, features) * probability(self.right, features), 3)


@cache
def calibration(model_set: str) -> Calibration:
    return Calibration(**json.loads((WEIGHTS / f"{model_set}-calibration.json").read_bytes()))


def probability(weights: Sequence[float], features: Sequence[float]) -> float:
    return float((1 + np.tanh(np.dot(weights, features) / 2)) / 2)


class Chosen(NamedTuple):
    source_id: int
    words: range
    confidence: float


def best(candidates: Candidates, fitted: Calibration, top: int) -> tuple[bool, list[Chosen]]:
    """Whether the course answers the question, and the best spans."""
    found = list(islice(ranked(candidates, fitted.weights), top))
    return fitted.covers(found[0][1]), [
        Chosen(int(candidates.sources[row]), range(*candidates.words[row]), fitted.confidence(features))
        for row, features in found
    ]


def span_features(candidates: Candidates, f1: Floats) -> Floats:
    """What `Calibration.weights` weighs, a row for each span. `f1` is that of each span with each other."""
    reader = candidates.scores[:, 0]
    # Apart from the span's own score, because the reader is surer of a span's ends than of its place.
    place = np.log((f1 * np.exp(reader - reader.max())).sum(axis=1) + 1e-30) + reader.max()
    length = np.log(np.diff(candidates.words)[:, 0] / USUAL_WORDS)
    return np.column_stack([candidates.scores, place, length, length**2]).astype(np.float32)


def ranked(candidates: Candidates, weights: Sequence[float]) -> Iterator[tuple[int, list[float]]]:
    """The best span of each different place, best first, with the features by which to judge it."""
    words, starts = candidates.words, candidates.starts
    together = candidates.sources[:, None] == candidates.sources
    f1, held = (share * together for share in overlap(words, words))
    logits = (span_features(candidates, f1) * weights).sum(axis=1)
    probabilities = np.exp(logits - logits.max())
    probabilities /= probabilities.sum()
    in_time = together & (words[:, :1] >= words[:, 0] - LEAD_IN_WORDS) & (words[:, :1] < words[:, 1])
    utility = f1 + WHOLE_UTILITY * (held >= WHOLE_SHARE) + IN_TIME_UTILITY * in_time
    utility *= 1 - UNFINISHED_COST * (1 - candidates.closings[:, None])
    gaps = np.maximum(words[:, :1] - words[:, 1], words[:, 0] - words[:, 1:])
    near = together & np.where(
        np.isnan(starts), gaps < APART_WORDS, (gaps < 0) | (abs(starts[:, None] - starts) < APART_S)
    )

    free, unmet = np.ones(len(words), bool), probabilities.copy()
    while free.any():
        row = int(np.where(free, (utility * unmet).sum(axis=1), -1).argmax())
        yield row, _confidence_features(candidates, f1[row], probabilities)
        free &= ~near[row]
        unmet *= np.where(in_time[row], 1e-3, 1)


def _confidence_features(candidates: Candidates, f1: Floats, probabilities: Floats) -> list[float]:
    here = f1 >= 0.3
    reader, reranker, retriever = candidates.scores.T
    share = np.clip(probabilities[here].sum(), 1e-6, 0.99)
    return [
        1.0,
        float(np.logaddexp.reduce(reader[here])),
        float(np.logaddexp.reduce(reader)),
        float(reranker[here].max()),
        float(reranker.max()),
        float(retriever[here].max()),
        float(np.log(share / (1 - share))),
        float(f1 @ probabilities / share),
        *candidates.evidence,
    ]
