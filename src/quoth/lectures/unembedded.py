"""English sources get multilingual vectors only when another language comes to need them."""

import numpy as np

from quoth.lectures.indexing import Indexer
from quoth.lectures.suites import ENGLISH, Suite
from quoth.source import Source
from quoth.store.corpus import Corpus
from quoth.store.database import Database
from quoth.store.sources import SourceStore
from quoth.store.vectors import VectorStore

MOST_EMBEDDED_UNASKED = 30_000
"""Passages: about a hundred hours of lectures, which take a few minutes."""


class Unembedded:
    """The sources that lack a suite's vectors."""

    def __init__(self, database: Database, corpus: Corpus, suite: Suite) -> None:
        self._database, self._suite = database, suite
        embedded = VectorStore(database).listing(suite.space, corpus.ids)["source"]
        self._ids = corpus.ids[~np.isin(corpus.ids, embedded)]

    def are_too_many(self) -> bool:
        """To be embedded unasked."""
        english = VectorStore(self._database).listing(ENGLISH.space, self._ids)
        return bool(english["passages"].sum() > MOST_EMBEDDED_UNASKED)

    def sources(self) -> list[Source]:
        return SourceStore(self._database).some(self._ids)

    def embed(self) -> None:
        for source in self.sources():
            Indexer(self._database).embed(source, self._suite)  # A new one, so that no vectors pile up.
