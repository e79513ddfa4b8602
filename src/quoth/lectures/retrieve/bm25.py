"""How well passages match a question's words. Only the sources that are searched have any bearing on it."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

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


class Term(NamedTuple):
    """A word of the question that carries its topic."""

    word: str
    stems: set[str]
    """As the languages of the sources would have stemmed it."""
    passages: int = 0
    """How many of those searched have it."""


def terms_of(question: str, language: str, spoken: Collection[str]) -> list[Term]:
    words = dict.fromkeys(content_tokens(question, language))
    return [Term(word, {stem(word, each) for each in spoken}) for word in words]


def weights(having: NDArray[np.int64], passages: int) -> Floats:
    """The inverse document frequency of terms that so many of the passages have."""
    return np.asarray(np.maximum(np.log((passages - having + 0.5) / (having + 0.5)), MIN_WEIGHT))


def scores(store: PassageStore, terms: Sequence[Term], ids: NDArray[np.int64]) -> tuple[Floats, list[Term]]:
    """For each of `ids`, which are all the passages of some sources; and the terms, counted in those."""
    stems = sorted({each for term in terms for each in term.stems})
    matched = store.terms_around(stems, np.unique(owner_of(ids)))
    bm25 = np.zeros(len(ids), np.float32)
    if not matched:
        return bm25, list(terms)
    texts = [f" {text} " for _, text in matched]
    counts = np.array([[text.count(word) for text in texts] for word in (f" {each} " for each in stems)])
    lengths = np.array([text.count(" ") - 1 for text in texts])
    having = np.count_nonzero(counts, axis=1)
    damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * lengths / lengths.mean())
    rows = ids.searchsorted([passage for passage, _ in matched])
    saturated = counts * (SATURATION + 1) / (counts + damping)
    bm25[rows] = (weights(having, len(ids))[:, None] * saturated).sum(axis=0)
    by_stem = dict(zip(stems, having.tolist(), strict=True))
    return bm25, [term._replace(passages=max(by_stem[each] for each in term.stems)) for term in terms]
