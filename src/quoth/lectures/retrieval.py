"""The passages most like a question, by its words (BM25) and by its meaning (vectors)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from quoth.language.terms import content_tokens, stem
from quoth.lectures.suites import Suite
from quoth.models.checkpoint import Floats
from quoth.source import Source
from quoth.store.database import Database
from quoth.store.passages import Passage, PassageStore, first_id

FEWEST_HITS = 16
MOST_HITS = 28
ONE_COURSE_PASSAGES = 2000
"""About seven hours. Each doubling beyond it brings more look-alikes, and so four more hits to rerank."""


@dataclass(frozen=True, slots=True)
class Hits:
    """Best first."""

    passages: list[Passage]
    scores: list[float]
    evidence: list[float]
    """The best cosine with the question, and the share of its terms that these sources have."""


def standardised(scores: Floats) -> Floats:
    return np.asarray((scores - scores.mean()) / (scores.std() + 1e-6))


def best_rows(bm25: Floats, similarities: Floats, suite: Suite, count: int) -> tuple[list[int], list[float]]:
    """The rows of the best passages, and their scores. `bm25` is standardised already."""
    scores = suite.bm25_share * bm25 + (1 - suite.bm25_share) * standardised(similarities)
    best = np.argsort(-scores, kind="stable")[:count]
    return best.tolist(), scores[best].tolist()


class Retriever:
    def __init__(self, database: Database) -> None:
        self._passages = PassageStore(database)
        self._matrices: dict[str, dict[int, Floats]] = {}

    def retrieve(
        self, question: str, language: str, sources: Sequence[Source], suite: Suite, at_least: int
    ) -> Hits | None:
        matrices = self._vectors(suite.space, sources)
        if not matrices:
            return None
        ids = np.concatenate([first_id(source) + np.arange(len(rows)) for source, rows in matrices.items()])
        (asked,) = suite.model("embedder").embed([suite.question_prefix + question])
        # Not `@`: BLAS would wake threads of its own, which then spin against the models'.
        similarities = np.concatenate([np.einsum("ij,j", rows, asked) for rows in matrices.values()])
        bm25, known = self.by_words(question, language, sources, ids)
        count = np.clip(FEWEST_HITS + 4 * np.log2(len(ids) / ONE_COURSE_PASSAGES), FEWEST_HITS, MOST_HITS)
        rows, scores = best_rows(bm25, similarities, suite, max(round(count), at_least))
        return Hits(self._passages.get(ids[rows].tolist()), scores, [float(similarities.max()), known])

    def by_words(
        self, question: str, language: str, sources: Sequence[Source], ids: NDArray[np.int64]
    ) -> tuple[Floats, float]:
        """Standardised BM25 for these passages, and the share of the question's terms that is known."""
        languages, source_ids = {source.language or language for source in sources}, [s.id for s in sources]
        stems = [
            {stem(token, spoken) for spoken in languages} for token in content_tokens(question, language)
        ]
        matched = np.array(self._passages.bm25(sorted(set().union(*stems)))).reshape(-1, 2)
        _, rows, matches = np.intersect1d(ids, matched[:, 0].astype(np.int64), True, return_indices=True)
        bm25 = np.zeros(len(ids), np.float32)
        bm25[rows] = matched[matches, 1]
        known = [any(self._passages.containing(term, source_ids, 1) for term in terms) for terms in stems]
        return standardised(bm25), sum(known) / max(len(known), 1)

    def _vectors(self, model: str, sources: Sequence[Source]) -> dict[int, Floats]:
        """Each source's matrix, read from the library only the first time."""
        current = self._passages.vector_ids(model)
        loaded = self._matrices.get(model, {})
        kept = {key: loaded[key] for key in current.values() if key in loaded}
        wanted = {source.id: current[source.id] for source in sources if source.id in current}
        kept |= {key: self._passages.vectors(key) for key in wanted.values() if key not in kept}
        self._matrices[model] = kept
        return {source_id: kept[key] for source_id, key in wanted.items()}
