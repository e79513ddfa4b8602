"""The passages most like a question, by its words (BM25) and by its meaning (vectors)."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from quoth.lectures.model_sets import ModelSet
from quoth.lectures.retrieve import bm25
from quoth.lectures.retrieve.narrowing import Narrower
from quoth.store import Store
from quoth.store.corpus import Corpus
from quoth.store.passages import Passage, first_id
from quoth.store.vectors import Matrix
from quoth.types.arrays import Floats

MIN_HITS = 16
ONE_COURSE_PASSAGES = 2000
"""About seven hours. Each doubling beyond it brings more look-alikes, and so four more hits to rerank."""
NARROWED_ABOVE = 10_000
"""Passages, about 35 hours."""
NARROWED_HITS = 19
"""Narrowing takes some of a question's time, and later hits seldom hold the answer."""


@dataclass(frozen=True, slots=True)
class Hits:
    """Best first."""

    passages: list[Passage]
    scores: list[float]
    evidence: list[float]
    """The best cosine with the question, and the share of its terms that these sources have."""


def standardised(scores: Floats) -> Floats:
    return np.asarray((scores - scores.mean()) / (scores.std() + 1e-6))


def best_rows(
    by_words: Floats, cosines: Floats, model_set: ModelSet, count: int
) -> tuple[list[int], list[float]]:
    """The rows of the best passages, and their scores. `by_words` is standardised already."""
    scores = model_set.bm25_share * by_words + (1 - model_set.bm25_share) * standardised(cosines)
    best = np.argsort(-scores, kind="stable")[:count]
    return best.tolist(), scores[best].tolist()


class Retriever:
    def __init__(self, store: Store) -> None:
        self._passages = store.passages
        self._vectors = store.vectors
        self._narrower = Narrower(store)

    def retrieve(
        self,
        question: str,
        language: str,
        corpus: Corpus,
        model_set: ModelSet,
        at_least: int,
        unstored: Mapping[int, Matrix] = {},
    ) -> Hits | None:
        """`unstored` has the vectors of sources that have none in the library, by their ids."""
        listing = self._vectors.listing(model_set.embedder_id, corpus.ids)
        if not len(listing) and not unstored:
            return None
        (asked,) = model_set.model("embedder").embed([model_set.question_prefix + question])
        stems = bm25.stems_of(question, language, corpus.languages())
        count = MIN_HITS + 4 * np.log2(max(listing["passages"].sum() / ONE_COURSE_PASSAGES, 1))
        if listing["passages"].sum() > NARROWED_ABOVE:
            count = NARROWED_HITS
            listing = self._narrower.narrowed(listing, asked, set().union(*stems), exact=corpus.is_scoped)
        stored = (matrix for _, matrix in self._vectors.matrices(listing["id"].tolist()))
        matrices = sorted({**dict(zip(listing["source"].tolist(), stored, strict=True)), **unstored}.items())
        ids = np.concatenate([first_id(source_id) + np.arange(len(m.codes)) for source_id, m in matrices])
        cosines = np.concatenate([matrix.cosines(asked) for _, matrix in matrices])
        by_words, known = bm25.scores(self._passages, stems, ids)
        rows, scores = best_rows(standardised(by_words), cosines, model_set, max(round(count), at_least))
        return Hits(self._passages.get(ids[rows].tolist()), scores, [float(cosines.max()), known])
