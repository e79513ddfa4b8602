"""Keeping a large library's approximate index up with its vectors. What is not in it is searched exactly."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from quoth import progress
from quoth.lectures.model_sets import MODEL_SETS
from quoth.models.runtime import cores
from quoth.store import Store
from quoth.store.neighbours import Graph
from quoth.store.shards import Shard, ShardStore
from quoth.store.vectors import NO_SHARD, Listing, VectorStore

INDEXED_ABOVE = 50_000
"""Passages, about 175 hours. Reading fewer takes no longer than loading usearch."""
ADDED_AT_LEAST = 2_000
"""Passages. Adding to a shard writes its file again, so new lectures wait for a few more."""
SHARD_PASSAGES = 200_000
"""About 100 MB: what adding holds in memory, and has to do again if it is stopped."""
MIN_LIVE_SHARE = 0.5
"""A shard with more of its passages removed is built again."""
_PASSAGES_AT_ONCE = 5_000
"""Between two reports of progress, which is when the work can be stopped."""


def update(store: Store) -> None:
    """If somebody else is at this work, it is left to them."""
    from filelock import FileLock, Timeout

    shards = store.shards
    if not shards.all() and not any(_groups(store)):
        return
    with suppress(Timeout), FileLock(shards.folder / "building.lock", timeout=0):
        _drop_spent(store, shards)
        for label, listing in _groups(store):
            loose = listing[listing["shard"] == NO_SHARD]
            if loose["passages"].sum() >= ADDED_AT_LEAST:
                _add(store.vectors, shards, label, loose)
        shards.sweep()


def _groups(store: Store) -> Iterator[tuple[str, Listing]]:
    """The large ones among the groups in which questions are asked, so that a search wants all of a shard."""
    corpus = store.sources.corpus()
    for kind, sources in zip(("slides", "speech"), corpus.with_words().by_slides(), strict=True):
        for language in sources.languages():
            for model_set in MODEL_SETS.values():
                listing = store.vectors.listing(model_set.embedder_id, sources.by_language(language)[0].ids)
                if listing["passages"].sum() > INDEXED_ABOVE:
                    yield f"{model_set.embedder_id} {language} {kind}", listing


def _drop_spent(store: Store, shards: ShardStore) -> None:
    corpus = store.sources.corpus()
    listing = np.concatenate([store.vectors.listing(s.embedder_id, corpus.ids) for s in MODEL_SETS.values()])
    for shard in shards.all():
        live = listing["passages"][listing["shard"] == shard.id].sum()
        if live < MIN_LIVE_SHARE * shard.passages or not shards.is_sound(shard):
            shards.drop(shard)


def _add(vectors: VectorStore, shards: ShardStore, label: str, loose: Listing) -> None:
    track, total = progress.tracker("indexing", "the library"), loose["passages"].sum()
    while len(loose):
        shard, graph = _with_room(shards, label)
        added: list[int] = []
        while len(loose) and len(graph) < SHARD_PASSAGES:
            track(total - loose["passages"].sum(), total)
            some, loose = np.split(loose, [loose["passages"].cumsum().searchsorted(_PASSAGES_AT_ONCE) + 1])
            matrices = vectors.matrices(some["id"].tolist())
            graph.add({matrix_id: matrix.codes for matrix_id, matrix in matrices}, cores())
            added += some["id"].tolist()
        shards.put(label, graph, added, shard)
    track(total, total)


def _with_room(shards: ShardStore, label: str) -> tuple[Shard | None, Graph]:
    for shard in shards.all():
        if shard.label == label and shard.passages < SHARD_PASSAGES and (content := shards.content(shard)):
            return shard, Graph(content)
    return None, Graph()
