"""Vectors that sources lack: English ones get multilingual vectors only when another language needs them."""

import numpy as np

from quoth.lectures.index.indexer import Indexer, embedded
from quoth.lectures.model_sets import ENGLISH, ModelSet
from quoth.store import Store
from quoth.store.corpus import Corpus
from quoth.store.passages import SourceIds
from quoth.store.vectors import Listing, Matrix
from quoth.types.source import Source

MAX_BACKFILL_PASSAGES = 30_000
"""About a hundred hours of lectures, which take a few minutes to embed."""


def searchable(store: Store, model_set: ModelSet, source_ids: SourceIds) -> Listing:
    """The stored vectors with which this set can search the sources."""
    current = store.vectors.listing(model_set.embedder_id, source_ids)
    if len(current) == len(source_ids):
        return current
    others = source_ids[~np.isin(source_ids, current["source"])]
    both = np.concatenate([current, store.vectors.listing(model_set.earlier_embedder_id, others)])
    return both[both["source"].argsort()]


class Backfill:
    """Any thread may use it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._kept: dict[tuple[str, int], tuple[int, Matrix]] = {}
        """By embedder and source: a hash of the passages' texts, and their vectors."""

    def lacking(self, corpus: Corpus, model_set: ModelSet) -> list[Source]:
        """The sources that have no stored vectors from this set's embedder."""
        stored = self._store.vectors.listing(model_set.embedder_id, corpus.ids)["source"]
        return self._store.sources.some(corpus.ids[~np.isin(corpus.ids, stored)])

    def is_too_long(self, corpus: Corpus, model_set: ModelSet) -> bool:
        """Whether it would take too long to embed, unasked, the sources that this set cannot search."""
        english = searchable(self._store, ENGLISH, self._unsearchable(corpus, model_set))
        return bool(english["passages"].sum() > MAX_BACKFILL_PASSAGES)

    def in_memory(self, corpus: Corpus, model_set: ModelSet) -> dict[int, Matrix]:
        """Their vectors by source, if not too long. They are not stored: asking never writes."""
        if self.is_too_long(corpus, model_set):
            return {}
        matrices = {}
        for source in self._store.sources.some(self._unsearchable(corpus, model_set)):
            if texts := Indexer(self._store).stored_texts(source.id):
                key, version = (model_set.embedder_id, source.id), hash(tuple(texts))
                if key not in self._kept or self._kept[key][0] != version:
                    self._kept[key] = version, Matrix.of(embedded(texts, model_set, source.name, {}))
                matrices[source.id] = self._kept[key][1]
        return matrices

    def _unsearchable(self, corpus: Corpus, model_set: ModelSet) -> SourceIds:
        return corpus.ids[~np.isin(corpus.ids, searchable(self._store, model_set, corpus.ids)["source"])]
