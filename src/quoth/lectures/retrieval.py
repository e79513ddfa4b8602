"""The passages most like a question, by its words (BM25) and by its meaning (vectors)."""

from dataclasses import dataclass

import numpy as np

from quoth.lectures import bm25
from quoth.lectures.narrowing import Narrower
from quoth.lectures.suites import Suite
from quoth.models.checkpoint import Floats
from quoth.store.corpus import Corpus
from quoth.store.database import Database
from quoth.store.passages import Passage, PassageStore, first_id
from quoth.store.vectors import VectorStore

FEWEST_HITS = 16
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


def best_rows(by_words: Floats, cosines: Floats, suite: Suite, count: int) -> tuple[list[int], list[float]]:
    """The rows of the best passages, and their scores. `by_words` is standardised already."""
    scores = suite.bm25_share * by_words + (1 - suite.bm25_share) * standardised(cosines)
    best = np.argsort(-scores, kind="stable")[:count]
    return best.tolist(), scores[best].tolist()


class Retriever:
    def __init__(self, database: Database) -> None:
        self._passages = PassageStore(database)
        self._vectors = VectorStore(database)
        self._narrower = Narrower(database)

    def retrieve(
        self, question: str, language: str, corpus: Corpus, suite: Suite, at_least: int
    ) -> Hits | None:
        if not len(listing := self._vectors.listing(suite.space, corpus.ids)):
            return None
        (asked,) = suite.model("embedder").embed([suite.question_prefix + question])
        stems = bm25.stems_of(question, language, corpus.languages())
        count = FEWEST_HITS + 4 * np.log2(max(listing["passages"].sum() / ONE_COURSE_PASSAGES, 1))
        if listing["passages"].sum() > NARROWED_ABOVE:
            count = NARROWED_HITS
            listing = self._narrower.narrowed(listing, asked, set().union(*stems), exact=corpus.is_scoped)
        ids = np.concatenate([first_id(row["source"]) + np.arange(row["passages"]) for row in listing])
        cosines = np.concatenate(
            [m.cosines(asked) for _, m in self._vectors.matrices(listing["id"].tolist())]
        )
        by_words, known = bm25.scores(self._passages, stems, ids)
        rows, scores = best_rows(standardised(by_words), cosines, suite, max(round(count), at_least))
        return Hits(self._passages.get(ids[rows].tolist()), scores, [float(cosines.max()), known])
