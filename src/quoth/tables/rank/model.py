"""The fitted weights, by the names of their features. `training/tables` fits them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from math import exp, log, tanh

from quoth.tables.rank.clues import Features, weighted

MAX_LOG_ODDS = 8.0


@dataclass(frozen=True, slots=True)
class Model:
    """Two linear models: one ranks the queries and declining, and one judges the best query."""

    ranker: Mapping[str, float]
    judge: Mapping[str, float]
    min_confidence: float
    """Below this, the tables decline the question."""

    def confidence(self, features: Features) -> float:
        """The probability that a query is right, from its own features and those that `choose` gives."""
        return (1 + tanh(weighted(features, self.judge) / 2)) / 2


@cache
def shipped_model() -> Model:
    """The weights that come with Quoth."""
    return Model(**json.loads((files("quoth.tables.rank") / "weights.json").read_text("utf-8")))


def choose(
    scores: Sequence[float], results: Sequence[object], declining: float, setting: str
) -> tuple[int, Features]:
    """The best query for the likeliest result, and features for how far ahead that result is.

    Queries that give the same result back each other up. `declining` is the score for giving none.
    """
    top = max(*scores, declining)
    shares: dict[object, float] = {}
    for score, result in zip(scores, results, strict=True):
        shares[result] = shares.get(result, 0.0) + exp(score - top)
    best = max(range(len(scores)), key=lambda at: (shares[results[at]], scores[at]))
    own = shares.pop(results[best])
    rivals, nothing = sum(shares.values()), exp(declining - top)

    def odds(against: float) -> float:
        return max(-MAX_LOG_ODDS, min(log((own + 1e-30) / (against + 1e-30)), MAX_LOG_ODDS))

    lead = {"lead": odds(rivals + nothing), "lead over rivals": odds(rivals), "any query": 3.0}
    return best, lead | {f"{name} in {setting}": value for name, value in lead.items()}
