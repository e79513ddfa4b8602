"""Each source's passage vectors, in a byte for each dimension."""

import json
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from quoth.store.database import Database

Codes = NDArray[np.int8]
Listing = NDArray[Any]
"""A row for each matrix, in the order of the sources: `source`, `id`, `passages` and `shard`."""

NO_SHARD = 0
_LISTING = np.dtype([(column, np.int64) for column in ("source", "id", "passages", "shard")])
_SCALE = np.dtype("<f4")
_MAX_CODE = 127
_OF_OTHERS = "FROM vectors WHERE model NOT IN (SELECT value FROM json_each(?))"


class Matrix(NamedTuple):
    """A passage's vector is its row of codes times its scale."""

    codes: Codes
    scales: NDArray[np.float32]

    @classmethod
    def of(cls, vectors: NDArray[Any]) -> "Matrix":
        codes = np.rint(vectors * (_MAX_CODE / np.abs(vectors).max(axis=1, keepdims=True)))
        return cls(codes.astype(np.int8), (1 / np.linalg.norm(codes, axis=1)).astype(np.float32))

    @classmethod
    def from_bytes(cls, passages: int, stored: bytes) -> "Matrix":
        scales = np.frombuffer(stored, _SCALE, passages)
        return cls(np.frombuffer(stored, np.int8, offset=scales.nbytes).reshape(passages, -1), scales)

    def to_bytes(self) -> bytes:
        return self.scales.astype(_SCALE).tobytes() + self.codes.tobytes()

    def vectors(self) -> NDArray[np.float32]:
        return self.codes * self.scales[:, None]

    def cosines(self, vector: NDArray[np.float32]) -> NDArray[np.float32]:
        # Not `@`: BLAS would wake threads of its own, which then spin against the models'.
        return np.asarray(np.einsum("ij,j", self.codes, vector) * self.scales)


class VectorStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, source_id: int, model: str, vectors: NDArray[np.float32]) -> None:
        with self._database.writing() as connection:
            connection.execute(
                "REPLACE INTO vectors (source_id, model, passages, codes) VALUES (?, ?, ?, ?)",
                (source_id, model, len(vectors), Matrix.of(vectors).to_bytes()),
            )

    def of_others(self, models: Collection[str]) -> list[tuple[int, str]]:
        """The source and the embedder of each matrix that is of none of these embedders."""
        return self._database.query(f"SELECT source_id, model {_OF_OTHERS}", (json.dumps(list(models)),))

    def drop_others(self, models: Collection[str]) -> None:
        with self._database.writing() as connection:
            connection.execute(f"DELETE {_OF_OTHERS}", (json.dumps(list(models)),))

    def listing(self, model: str, source_ids: NDArray[np.int64]) -> Listing:
        """The matrices that these sources have from this model."""

        def read() -> Listing:
            sql = f"""SELECT source_id, id, passages, coalesce(shard_id, {NO_SHARD})
                FROM vectors LEFT JOIN sharded ON vector_id = id WHERE model = ? ORDER BY source_id"""
            return np.array(self._database.query(sql, (model,)), _LISTING)

        listed = self._database.remembered(("vectors", model), read)
        return listed.compress(np.isin(listed["source"], source_ids))

    def matrices(self, matrix_ids: Iterable[int]) -> Iterator[tuple[int, Matrix]]:
        """One at a time, but for those that have been removed."""
        for matrix_id in matrix_ids:
            for row in self._database.query("SELECT passages, codes FROM vectors WHERE id = ?", (matrix_id,)):
                yield matrix_id, Matrix.from_bytes(*row)

    def of_source(self, source_id: int) -> dict[str, NDArray[np.float32]]:
        """By model."""
        sql = "SELECT model, passages, codes FROM vectors WHERE source_id = ?"
        rows = self._database.query(sql, (source_id,))
        return {model: Matrix.from_bytes(*stored).vectors() for model, *stored in rows}
