"""Bringing a library of an earlier format up to the next."""

import sqlite3
from collections.abc import Callable

import numpy as np

from quoth import progress
from quoth.store.vectors import Matrix


def _to_2(connection: sqlite3.Connection) -> None:
    """Vectors go from float16 to bytes, and can have an approximate index."""
    for statement in (
        "DROP TABLE IF EXISTS vocabulary",
        "ALTER TABLE sources ADD COLUMN awaited TEXT",
        # Under a new name, so that an older Quoth that is still running fails to write float16 there.
        "ALTER TABLE vectors RENAME COLUMN matrix TO codes",
        "CREATE INDEX vectors_by_model ON vectors (model, source_id, passages)",
        """CREATE TABLE shards (id INTEGER PRIMARY KEY, label TEXT NOT NULL, file TEXT NOT NULL,
        size INTEGER NOT NULL, modified INTEGER NOT NULL, checksum INTEGER NOT NULL,
        passages INTEGER NOT NULL)""",
        """CREATE TABLE sharded (vector_id INTEGER PRIMARY KEY REFERENCES vectors ON DELETE CASCADE,
        shard_id INTEGER NOT NULL REFERENCES shards ON DELETE CASCADE)""",
    ):
        connection.execute(statement)
    listed = connection.execute("SELECT id, passages FROM vectors").fetchall()
    track = progress.tracker("preparing", "the library")
    for done, (matrix_id, passages) in enumerate(listed, 1):
        ((stored,),) = connection.execute("SELECT codes FROM vectors WHERE id = ?", (matrix_id,))
        try:
            matrix = Matrix.of(np.frombuffer(stored, "<f2").reshape(passages, -1).astype(np.float32))
        except ValueError:  # Damaged: the next question makes it again.
            connection.execute("DELETE FROM vectors WHERE id = ?", (matrix_id,))
        else:
            connection.execute("UPDATE vectors SET codes = ? WHERE id = ?", (matrix.to_bytes(), matrix_id))
        track(done, len(listed))


FROM_VERSION: dict[int, Callable[[sqlite3.Connection], None]] = {1: _to_2}
