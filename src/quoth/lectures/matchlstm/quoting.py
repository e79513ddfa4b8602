"""From a MatchLSTM's outputs to quotes of whole sentences, with confidences that were fitted."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quoth.lectures.read import spans
from quoth.lectures.read.windows import Window
from quoth.types.arrays import Floats

CALIBRATION = Path(__file__).with_name("calibration.json")
MAX_QUOTE_WORDS = 100


class Pointed(NamedTuple):
    """What the network makes of one passage."""

    boundaries: Floats
    """`[2, words]`: the probability that each word is the answer's first, and its last."""
    relevance: float
    """The logit of theta."""


class Candidate(NamedTuple):
    source_id: int
    words: range
    features: dict[str, float]

    @property
    def confidence(self) -> float:
        weights = calibration()["weights"]
        return float(1 / (1 + np.exp(-sum(weights[name] * value for name, value in self.features.items()))))


def candidates(windows: Sequence[Window], pointed: Sequence[Pointed]) -> list[Candidate]:
    """The best quote of each window. The windows come in the retriever's order, which is evidence too."""
    found = []
    for rank, (window, (boundaries, relevance)) in enumerate(zip(windows, pointed, strict=True)):
        words, expected_f1 = _minimum_bayes_risk(window, boundaries)
        features = {
            "bias": 1.0,
            "relevance": float(np.arcsinh(relevance)),  # An overtrained scorer's extremes count for little.
            "rank": float(np.log1p(rank)),
            "expected_f1": expected_f1,
        }
        found.append(Candidate(window.source_id, words, features))
    return found


def apart(ranked: Sequence[Candidate]) -> list[Candidate]:
    """Without those that overlap a better one, as their windows may."""
    kept: list[Candidate] = []
    for each in ranked:
        if not any(
            other.source_id == each.source_id and set(other.words) & set(each.words) for other in kept
        ):
            kept.append(each)
    return kept


def _minimum_bayes_risk(window: Window, boundaries: Floats) -> tuple[range, float]:
    """The run of sentences with the highest expected F1, and that F1."""
    places = np.array([(sentence.first_word, sentence.end_word) for sentence in window.sentences])
    opens, closes = np.add.reduceat(boundaries, places[:, 0] - window.words.start, axis=1)
    first, last = np.triu_indices(len(places))
    runs = np.column_stack([places[first, 0], places[last, 1]])
    probabilities = opens[first] * closes[last] + 1e-12
    expected = (spans.overlap(runs, runs)[0] * probabilities).sum(axis=1) / probabilities.sum()
    best = int(np.argmax(expected * ((first == last) | (runs[:, 1] - runs[:, 0] <= MAX_QUOTE_WORDS))))
    return range(*runs[best].tolist()), float(expected[best])


@cache
def calibration() -> dict[str, dict[str, float]]:
    fitted: dict[str, dict[str, float]] = json.loads(CALIBRATION.read_bytes())
    return fitted
