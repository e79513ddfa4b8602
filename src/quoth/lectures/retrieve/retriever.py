"""The passages most like a question, by its words (BM25) and by its meaning (vectors)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from quoth.lectures.index.backfill import searchable
from quoth.lectures.model_sets import ModelSet
from quoth.lectures.retrieve import bm25
from quoth.lectures.retrieve.narrowing import Narrower
from quoth.store import Store
from quoth.store.corpus import Corpus
from quoth.store.passages import Passage, first_id
from quoth.store.vectors import Matrix
from quoth.types.arrays import Floats

HITS = 40
"""More than are read, because many overlap."""
NARROWED_ABOVE = 10_000
"""Passages, about 35 hours."""


@dataclass(frozen=True, slots=True)
class Hits:
    """The best passages, best first."""

    passages: list[Passage]
    scores: Floats
    by_words: Floats
    """BM25, standardised over the passages searched."""
    cosines: Floats
    terms: list[bm25.Term]
    searched: int
    """How many passages they were chosen from."""


def standardised(scores: Any) -> Any:
    """Training calls this and `mixed` too, with torch's tensors."""
    centred = scores - scores.mean()
    return centred / ((centred**2).mean() + 1e-12) ** 0.5


def mixed(by_words: Any, cosines: Any, model_set: ModelSet) -> Any:
    """The score of each passage searched."""
    return model_set.bm25_share * standardised(by_words) + (1 - model_set.bm25_share) * standardised(cosines)


class Retriever:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._passages = store.passages
        self._vectors = store.vectors
        self._narrower = Narrower(store)

    def retrieve(
        self,
        question: str,
        language: str,
        corpus: Corpus,
        model_set: ModelSet,
        unstored: Mapping[int, Matrix] = {},
    ) -> Hits | None:
        """`unstored` has the vectors of sources that have none in the library, by their ids."""
        listing = searchable(self._store, model_set, corpus.ids)
        if not len(listing) and not unstored:
            return None
        (asked,) = model_set.model("questions").embed([model_set.question_prefix + question])
        terms = bm25.terms_of(question, language, corpus.languages())
        if listing["passages"].sum() > NARROWED_ABOVE:
            stems = {each for term in terms for each in term.stems}
            listing = self._narrower.narrowed(listing, asked, stems, exact=corpus.is_scoped)
        stored = (matrix for _, matrix in self._vectors.matrices(listing["id"].tolist()))
        matrices = sorted({**dict(zip(listing["source"].tolist(), stored, strict=True)), **unstored}.items())
        ids = np.concatenate([first_id(source_id) + np.arange(len(m.codes)) for source_id, m in matrices])
        cosines = np.concatenate([matrix.cosines(asked) for _, matrix in matrices])
        by_words, terms = bm25.scores(self._passages, terms, ids)
        scores = mixed(by_words, cosines, model_set)
        best = np.argsort(-scores, kind="stable")[:HITS]
        passages = self._passages.get(ids[best].tolist())
        return Hits(passages, scores[best], standardised(by_words)[best], cosines[best], terms, len(ids))
