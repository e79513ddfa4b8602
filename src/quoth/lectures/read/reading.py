"""From a question's passages to scored runs of sentences: all are reranked, and the best read closely."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from quoth.lectures.model_sets import ModelSet, Role
from quoth.lectures.read import windows
from quoth.lectures.read.spans import Spans
from quoth.lectures.retrieve.retriever import Hits
from quoth.models.runtime import workers
from quoth.types.arrays import Floats
from quoth.types.transcript import Sentence

WORDS_RERANKED = 1400
WORDS_READ = 450
"""A question's time is in proportion to these. A word read costs as much as four reranked."""
RETRIEVER_WEIGHT = 0.7
"""The models' logits were fitted as additions to this much of the retriever's score."""


class Scored(NamedTuple):
    """One window, with each model's logit for each of its runs."""

    hit: int
    """The position of its passage among those retrieved."""
    spans: Spans
    reranked: Floats
    read: Floats | None


def read(
    question: str,
    hits: Hits,
    sentences_within: Callable[[int, int, int], Sequence[Sentence]],
    model_set: ModelSet,
    at_least: int,
) -> list[Scored]:
    """The windows around the hits, best first. There are `at_least` so many, if the hits make as many."""
    around = windows.first_words(windows.around(hits.passages, sentences_within), WORDS_RERANKED, at_least)
    spans = {hit: Spans(window) for hit, window in around.items()}

    def logits(role: Role, wanted: Mapping[int, windows.Window]) -> dict[int, Floats]:
        model = model_set.model(role)
        return dict(
            zip(wanted, workers().map(lambda hit: spans[hit].read(question, model), wanted), strict=True)
        )

    reranked = logits("reranker", around)
    order = sorted(
        around, key=lambda hit: -np.logaddexp.reduce(reranked[hit]) - RETRIEVER_WEIGHT * hits.scores[hit]
    )
    best = windows.first_words(((hit, around[hit]) for hit in order), WORDS_READ, 1)
    closely = logits("reader", best) if "reader" in model_set.checkpoints else {}
    return [Scored(hit, spans[hit], reranked[hit], closely.get(hit)) for hit in order]
