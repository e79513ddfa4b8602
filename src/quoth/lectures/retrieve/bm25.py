"""How well passages match a question's words. Only the sources that are searched have any bearing on it."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from quoth.language.terms import content_tokens, stem
from quoth.store.passages import PassageStore, owner_of
from quoth.types.arrays import Floats

SATURATION = 1.2
LENGTH_WEIGHT = 0.75
"""BM25's usual k1 and b."""
MIN_WEIGHT = 1e-6
"""Of a term that over half of the passages have."""


def stems_of(question: str, language: str, spoken: Collection[str]) -> list[set[str]]:
    """Each word that carries the topic, as the languages of the sources would have stemmed it."""
    return [{stem(token, each) for each in spoken} for token in content_tokens(question, language)]


def scores(passages: PassageStore, stems: Sequence[set[str]], ids: NDArray[np.int64]) -> tuple[Floats, float]:
    """For each of `ids`, which are all the passages of some sources; and the share of the words they have."""
    terms = sorted(set().union(*stems))
    matched = passages.terms_around(terms, np.unique(owner_of(ids)))
    bm25 = np.zeros(len(ids), np.float32)
    if not matched:
        return bm25, 0.0
    texts = [f" {text} " for _, text in matched]
    counts = np.array([[text.count(word) for text in texts] for word in (f" {term} " for term in terms)])
    lengths = np.array([text.count(" ") - 1 for text in texts])
    having = np.count_nonzero(counts, axis=1)
    weights = np.maximum(np.log((len(ids) - having + 0.5) / (having + 0.5)), MIN_WEIGHT)
    damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * lengths / lengths.mean())
    rows = ids.searchsorted([passage for passage, _ in matched])
    bm25[rows] = (weights[:, None] * counts * (SATURATION + 1) / (counts + damping)).sum(axis=0)
    known = {term for term, count in zip(terms, having, strict=True) if count}
    return bm25, sum(bool(word & known) for word in stems) / len(stems)
