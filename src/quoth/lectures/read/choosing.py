"""From the features of runs to the answers, and how far to trust each.

The features give a probability for each run being the answer. The run quoted is not the likeliest, but the
one with the highest expected utility (minimum Bayes risk): so the less sure the place, the longer the quote.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from quoth.lectures.model_sets import WEIGHTS
from quoth.lectures.read.features import Candidates
from quoth.lectures.read.spans import overlap
from quoth.types.arrays import Floats

WHOLE_SHARE = 0.8
IN_TIME_UTILITY = 0.6
LEAD_IN_WORDS = 10
"""What it is worth that playback reaches the answer within a few seconds."""
SPOKEN_BREVITY = 0.8
"""The labels on speech take in the lead-up to a point, which a listener would sooner skip."""
UNFINISHED_COST = 0.15
"""Of a quote's utility, where it surely stops in mid-sentence."""
LIKELIEST = 200
"""Runs. The others have too little chance to bear on the choice."""
APART_S = 30
APART_WORDS = 15
"""Answers nearer to each other than this are one place; text without times is measured in words."""
EVIDENCE = (
    *("retriever", "cosine", "reranker's window", "reader's window", "unread", "spoken"),
    *("terms in run", "terms in window", "rarest missing"),
)
"""The features that bear on a quote's confidence. With all of them, it is less true on a new course."""

Weights = Mapping[str, float]
"""By the name of the feature."""


@dataclass(frozen=True, slots=True)
class Calibration:
    """Fitted by `training/calibrate.py`, on courses that the adapters have not seen."""

    whole_utility: float
    """What a quote from a document gains, beside word F1, by holding `WHOLE_SHARE` of the answer."""
    ranking: Weights
    covered: Weights
    """Logistic weights: that the course answers the question at all."""
    right: Weights
    """The same, that this quote is the answer if there is one."""
    decline_below: float

    def covers(self, evidence: Mapping[str, float]) -> bool:
        return self.confidence(evidence) >= self.decline_below

    def confidence(self, evidence: Mapping[str, float]) -> float:
        return round(probability(self.covered, evidence) * probability(self.right, evidence), 3)


@cache
def calibration(model_set: str) -> Calibration:
    return Calibration(**json.loads((WEIGHTS / f"{model_set}-calibration.json").read_bytes()))


def weighed(weights: Weights, features: Mapping[str, Any]) -> Any:
    return sum(weight * features[name] for name, weight in weights.items())


def probability(weights: Weights, evidence: Mapping[str, float]) -> float:
    return float((1 + np.tanh(weighed(weights, evidence) / 2)) / 2)


class Chosen(NamedTuple):
    source_id: int
    words: range
    confidence: float


def best(candidates: Candidates, fitted: Calibration, top: int) -> tuple[bool, list[Chosen]]:
    """Whether the course answers the question, and the best runs."""
    found = list(islice(ranked(candidates, fitted.ranking, fitted.whole_utility), top))
    return fitted.covers(found[0][1]), [
        Chosen(int(candidates.sources[row]), range(*candidates.words[row]), fitted.confidence(evidence))
        for row, evidence in found
    ]


def ranked(
    candidates: Candidates, ranking: Weights, whole_utility: float
) -> Iterator[tuple[int, dict[str, float]]]:
    """The best run of each different place, best first, with the evidence by which to judge it."""
    words, starts, sources = candidates.words, candidates.starts, candidates.sources
    logits = weighed(ranking, candidates.features) - SPOKEN_BREVITY * candidates.features["length of speech"]
    chances = np.exp(logits - np.logaddexp.reduce(logits))
    whole, timely = whole_utility * np.isnan(starts), IN_TIME_UTILITY * ~np.isnan(starts)
    finish = 1 - UNFINISHED_COST * (1 - candidates.features["closing"])
    free, unmet = np.ones(len(words), bool), chances.copy()
    while free.any():
        likely = np.argsort(-unmet, kind="stable")[:LIKELIEST]
        together = sources[:, None] == sources[likely]
        f1, held = (share * together for share in overlap(words, words[likely]))
        in_time = (words[:, :1] >= words[likely, 0] - LEAD_IN_WORDS) & (words[:, :1] < words[likely, 1])
        fits, holds, starts_well = (
            (each * unmet[likely]).sum(axis=1) for each in (f1, held >= WHOLE_SHARE, in_time & together)
        )
        utility = finish * (fits + whole * holds + timely * starts_well) / (1 + whole + timely)
        row = int(np.where(free, utility, -1).argmax())

        same = sources == sources[row]
        held = overlap(words[row : row + 1], words)[1][0] * same
        yield row, _evidence(candidates, held, chances)
        gaps = np.maximum(words[row, 0] - words[:, 1], words[:, 0] - words[row, 1])
        near = np.where(
            np.isnan(starts), gaps < APART_WORDS, (gaps < 0) | (abs(starts - starts[row]) < APART_S)
        )
        free &= ~(same & near)
        unmet *= free


def _evidence(candidates: Candidates, held: Floats, chances: Floats) -> dict[str, float]:
    """The features of the runs that a quote holds, averaged by their chances, with those of the question."""
    here = held * (chances + 1e-30)
    share = np.clip(here.sum(), 1e-6, 0.99)
    here /= here.sum()
    named = {name: float((here * candidates.features[name]).sum()) for name in EVIDENCE}
    return named | candidates.overall | {"odds": float(np.log(share / (1 - share))), "constant": 1.0}
