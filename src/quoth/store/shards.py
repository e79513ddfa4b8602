"""The approximate index of a large library: usearch files beside it, each over some sources' vectors.

The database says which vectors a file stands for. Those of a file that is gone are searched exactly.
"""

import json
import mmap
import os
import threading
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from quoth.errors import LibraryError
from quoth.store.database import Database
from quoth.store.passages import POSITION_BITS, first_id
from quoth.store.vectors import Codes

FOLDER_NAME = "index"
_SUFFIX = ".usearch"
WIDTH = 384
"""Dimensions, of both embedders."""
_LINKS = 16
_CANDIDATES_WHEN_ADDING = 64


class Shard(NamedTuple):
    id: int
    label: str
    """What its sources have in common."""
    file: str
    size: int
    checksum: int
    passages: int
    """With those of sources that have since been changed or removed."""


class Graph:
    """A shard's content: passages linked to their neighbours (HNSW). Any thread may search it."""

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
        return found.keys.astype(np.int64) >> POSITION_BITS, 1 - found.distances

    def to_bytes(self) -> bytes:
        return self._index.save() or b""


class ShardStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.folder = database.folder / FOLDER_NAME
        self._mapped: dict[str, Graph] = {}

    def all(self) -> list[Shard]:
        rows = self._database.query(f"SELECT {', '.join(Shard._fields)} FROM shards ORDER BY id")
        return [Shard(*row) for row in rows]

    def mapped(self, shard: Shard) -> Graph | None:
        """To search. None if its file is gone or cut short."""
        if (graph := self._mapped.get(shard.file)) is None and self.is_there(shard):
            with suppress(OSError), (self.folder / shard.file).open("rb") as file:
                graph = Graph(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
                current = {each.file for each in self.all()}
                kept = {name: old for name, old in self._mapped.items() if name in current}
                self._mapped = kept | {shard.file: graph}
        return graph

    def is_there(self, shard: Shard) -> bool:
        with suppress(OSError):
            return (self.folder / shard.file).stat().st_size == shard.size
        return False

    def content(self, shard: Shard) -> bytes | None:
        """None if its file is gone or damaged."""
        with suppress(OSError):
            if zlib.crc32(content := (self.folder / shard.file).read_bytes()) == shard.checksum:
                return content
        return None

    def put(self, label: str, graph: Graph, new_matrix_ids: Sequence[int], grown_from: Shard | None) -> None:
        content, name = graph.to_bytes(), uuid4().hex + _SUFFIX
        try:
            with (self.folder / name).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            (self.folder / name).unlink(missing_ok=True)
            raise LibraryError(
                f"Cannot write the index in {self.folder}: {error.strerror}. What was added is kept."
            ) from error
        with self._database.writing() as connection:
            ((shard_id,),) = connection.execute(
                """INSERT INTO shards VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
                SET (file, size, checksum, passages) = (?3, ?4, ?5, ?6) RETURNING id""",
                (grown_from and grown_from.id, label, name, len(content), zlib.crc32(content), len(graph)),
            ).fetchall()
            # Some may have been replaced while the graph was built.
            connection.execute(
                "INSERT INTO sharded SELECT id, ? FROM vectors WHERE id IN (SELECT value FROM json_each(?))",
                (shard_id, json.dumps(list(new_matrix_ids))),
            )

    def drop(self, shard: Shard) -> None:
        with self._database.writing() as connection:
            connection.execute("DELETE FROM shards WHERE id = ?", (shard.id,))

    def sweep(self) -> None:
        """Delete the files that no shard has."""
        current = {shard.file for shard in self.all()}
        for file in self.folder.glob(f"*{_SUFFIX}"):
            if file.name not in current:
                with suppress(OSError):  # On Windows, while somebody searches it.
                    file.unlink()
