"""The approximate index of a large library: usearch files beside it, each over some sources' vectors.

The database says which vectors a file stands for. Those of a file that is gone are searched exactly.
"""

import json
import mmap
import os
import time
import zlib
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple
from uuid import uuid4

from quoth.errors import LibraryError
from quoth.store.database import Database
from quoth.store.neighbours import Graph

FOLDER_NAME = "index"
_SUFFIX = ".usearch"
_CLOCK_STEP_S = 2
"""Of the coarsest file system."""


class Shard(NamedTuple):
    id: int
    label: str
    """What its sources have in common."""
    file: str
    size: int
    modified: int
    checksum: int
    passages: int
    """With those of sources that have since been changed or removed."""


class ShardStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.folder = database.folder / FOLDER_NAME
        self._mapped: dict[str, Graph] = {}
        self._verified: dict[tuple[str, int, int], bool] = {}

    def all(self) -> list[Shard]:
        rows = self._database.query(f"SELECT {', '.join(Shard._fields)} FROM shards ORDER BY id")
        return [Shard(*row) for row in rows]

    def mapped(self, shard: Shard) -> Graph | None:
        """To search. None if its file is gone or damaged."""
        if not self.is_sound(shard):
            self._mapped.pop(shard.file, None)
        elif shard.file not in self._mapped:
            with suppress(OSError), (self.folder / shard.file).open("rb") as file:
                graph = Graph(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
                current = {each.file for each in self.all()}
                kept = {name: old for name, old in self._mapped.copy().items() if name in current}
                self._mapped = kept | {shard.file: graph}
        return self._mapped.get(shard.file)

    def is_sound(self, shard: Shard) -> bool:
        """usearch crashes on a damaged file, so one that was touched or copied is verified first."""
        file = self.folder / shard.file
        try:
            stat = file.stat()
        except OSError:
            return False
        if (stat.st_size, int(stat.st_mtime)) == (shard.size, shard.modified):
            return True
        seen = shard.file, stat.st_size, stat.st_mtime_ns
        if seen not in self._verified:
            self._verified[seen] = bool(self.content(shard))
        if self._verified[seen]:
            with suppress(OSError):  # So that the next process need not read it.
                os.utime(file, (shard.modified, shard.modified))
        return self._verified[seen]

    def content(self, shard: Shard) -> bytes | None:
        """None if its file is gone or damaged."""
        with suppress(OSError):
            if zlib.crc32(content := (self.folder / shard.file).read_bytes()) == shard.checksum:
                return content
        return None

    def put(self, label: str, graph: Graph, new_matrix_ids: Sequence[int], grown_from: Shard | None) -> None:
        content, name = graph.to_bytes(), uuid4().hex + _SUFFIX
        # In the past, so that any later write shows.
        modified = (int(time.time()) // _CLOCK_STEP_S - 1) * _CLOCK_STEP_S
        try:
            with (self.folder / name).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            os.utime(self.folder / name, (modified, modified))
        except OSError as error:
            (self.folder / name).unlink(missing_ok=True)
            raise LibraryError(
                f"Cannot write the index in {self.folder}: {error.strerror}. What was added is kept."
            ) from error
        described = name, len(content), modified, zlib.crc32(content), len(graph)
        with self._database.writing() as connection:
            added = connection.execute(
                """INSERT INTO shards VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
                SET (file, size, modified, checksum, passages) = (?3, ?4, ?5, ?6, ?7)""",
                (grown_from and grown_from.id, label, *described),
            )
            shard_id = grown_from.id if grown_from else added.lastrowid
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
