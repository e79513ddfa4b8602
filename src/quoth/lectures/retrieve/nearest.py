"""How near each source comes to a question: by reading all its vectors, or by the approximate index."""

from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quoth.models.runtime import workers
from quoth.store import Store
from quoth.store.neighbours import Graph
from quoth.store.vectors import Codes, Listing, Matrix
from quoth.types.arrays import Floats

FIRST_DEPTH, SECOND_DEPTH = 448, 1536
"""The passages kept while a shard is searched. More find the nearest more surely, and take as much longer."""
TELLING_PASSAGES = 5
"""A shard is judged by this many. With fewer wanted ones, the question is near what is hidden or removed."""
MIN_WANTED_SHARE = 1 / 8
"""Where less of a shard is wanted, reading those vectors is quicker than searching around the others."""


class _Found(NamedTuple):
    """Passages, nearest first."""

    matrix_ids: NDArray[np.int64]
    cosines: Floats


class _Search(NamedTuple):
    graph: Graph
    wanted: NDArray[np.int64]
    share: float

    def run(self, asked: Codes, depth: int) -> _Found:
        matrix_ids, cosines = self.graph.nearest(asked, ceil(depth / self.share))
        kept = np.isin(matrix_ids, self.wanted)
        return _Found(matrix_ids[kept], cosines[kept])


class Nearest:
    def __init__(self, store: Store) -> None:
        self._vectors = store.vectors
        self._shards = store.shards

    def scanned(self, listing: Listing, asked: Floats) -> dict[int, float]:
        """The best cosine in each matrix, by its id."""
        matrices = self._vectors.matrices(listing["id"].tolist())
        return {matrix_id: float(matrix.cosines(asked).max()) for matrix_id, matrix in matrices}

    def searched(self, listing: Listing, asked: Floats) -> dict[int, float]:
        """The same, but of an indexed library's matrices only for those that are probably the best."""
        searches, (codes,) = self._searches(listing), Matrix.of(asked[None]).codes

        def run(shard_ids: list[int], depth: int) -> dict[int, _Found]:
            results = workers().map(lambda shard_id: searches[shard_id].run(codes, depth), shard_ids)
            return {
                shard_id: result
                for shard_id, result in zip(shard_ids, results, strict=True)
                if len(result.cosines) >= TELLING_PASSAGES
            }

        found = run(list(searches), FIRST_DEPTH)
        # A course's lectures are mostly in one shard, so the one with the best passages is searched further.
        best = sorted(found, key=lambda shard_id: -found[shard_id].cosines[:TELLING_PASSAGES].sum())
        found |= run(best[:1], SECOND_DEPTH)
        cosines = self.scanned(listing[~np.isin(listing["shard"], list(found))], asked)
        for each in found.values():  # Backwards, so that a matrix is left with its best.
            cosines.update(zip(each.matrix_ids[::-1].tolist(), each.cosines[::-1].tolist(), strict=True))
        return cosines

    def _searches(self, listing: Listing) -> dict[int, _Search]:
        searches = {}
        for shard in self._shards.all():
            inside = listing["shard"] == shard.id
            share = listing["passages"][inside].sum() / shard.passages
            if share >= MIN_WANTED_SHARE and (graph := self._shards.mapped(shard)):
                searches[shard.id] = _Search(graph, listing["id"][inside], share)
        return searches
