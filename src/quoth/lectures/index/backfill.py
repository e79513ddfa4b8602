"""Vectors that sources lack: English ones get multilingual vectors only when another language needs them."""

import numpy as np
from numpy.typing import NDArray

from quoth.lectures.index.indexer import Indexer, embedded
from quoth.lectures.model_sets import ENGLISH, ModelSet
from quoth.store import Store
from quoth.store.corpus import Corpus
from quoth.store.vectors import Matrix
from quoth.types.source import Source

MAX_BACKFILL_PASSAGES = 30_000
"""About a hundred hours of lectures, which take a few minutes to embed."""


class Backfill:
    """Any thread may use it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._kept: dict[tuple[str, int], tuple[int, Matrix]] = {}
        """By embedder and source: a hash of the passages' texts, and their vectors."""

    def lacking(self, corpus: Corpus, model_set: ModelSet) -> list[Source]:
        """The sources that have no stored vectors from this set's embedder."""
        return self._store.sources.some(self._lacking_ids(corpus, model_set))

    def is_too_long(self, corpus: Corpus, model_set: ModelSet) -> bool:
        """Whether embedding those would take too long to do without being told to."""
        english = self._store.vectors.listing(ENGLISH.embedder_id, self._lacking_ids(corpus, model_set))
        return bool(english["passages"].sum() > MAX_BACKFILL_PASSAGES)

    def in_memory(self, corpus: Corpus, model_set: ModelSet) -> dict[int, Matrix]:
        """Their vectors by source, if not too long. They are not stored: asking never writes."""
        if self.is_too_long(corpus, model_set):
            return {}
        matrices = {}
        for source in self.lacking(corpus, model_set):
            if texts := Indexer(self._store).stored_texts(source.id):
                key, version = (model_set.embedder_id, source.id), hash(tuple(texts))
                if key not in self._kept or self._kept[key][0] != version:
                    self._kept[key] = version, Matrix.of(embedded(texts, model_set, source.name, {}))
                matrices[source.id] = self._kept[key][1]
        return matrices

    def _lacking_ids(self, corpus: Corpus, model_set: ModelSet) -> NDArray[np.int64]:
        stored = self._store.vectors.listing(model_set.embedder_id, corpus.ids)["source"]
        return corpus.ids[~np.isin(corpus.ids, stored)]
