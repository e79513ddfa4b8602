"""Passages linked to their nearest neighbours (HNSW), by usearch."""

import mmap
import threading
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from quoth.store.passages import first_id, owner_of
from quoth.store.vectors import Codes

WIDTH = 384
"""Dimensions, of both embedders."""
_LINKS, _CANDIDATES_WHEN_ADDING = 16, 64
"""Twice as many took four times as long to build, and found about as much in the same time."""


class Graph:
    """Any thread may search it."""

    def __init__(self, content: bytes | mmap.mmap | None = None) -> None:
        """Mapped content is read only where a search leads, and cannot be added to."""
        # usearch brings its own C++ runtime, and if that is loaded first, ONNX Runtime crashes on import.
        import onnxruntime  # noqa: F401
        from usearch.index import Index

        self._index = Index(
            ndim=WIDTH,
            dtype="i8",
            metric="cos",
            connectivity=_LINKS,
            expansion_add=_CANDIDATES_WHEN_ADDING,
            enable_key_lookups=False,
        )
        self._searching = threading.Lock()
        self._mapped = content if isinstance(content, mmap.mmap) else None  # usearch does not hold on to it.
        if content is not None:
            (self._index.view if self._mapped else self._index.load)(memoryview(content))

    def __len__(self) -> int:
        return len(self._index)

    def add(self, matrices: Mapping[int, Codes], threads: int) -> None:
        if keys := [first_id(matrix_id) + np.arange(len(codes)) for matrix_id, codes in matrices.items()]:
            self._index.add(np.concatenate(keys), np.concatenate([*matrices.values()]), threads=threads)

    def nearest(self, codes: Codes, count: int) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """For about the nearest passages, the id of the matrix that each is in, and its cosine."""
        with self._searching:
            found = self._index.search(codes, count, threads=1)
        return owner_of(found.keys.astype(np.int64)), 1 - found.distances

    def to_bytes(self) -> bytes:
        return self._index.save() or b""
