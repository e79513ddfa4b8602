"""All the library's SQL, behind one `Store`."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from quoth.store.checkpoints import CheckpointStore
from quoth.store.corrections import CorrectionStore
from quoth.store.database import Database
from quoth.store.overview import Overview
from quoth.store.sources import SourceStore
from quoth.store.tables import TableStore
from quoth.store.words import WordStore

if TYPE_CHECKING:
    from quoth.store.passages import PassageStore
    from quoth.store.shards import ShardStore
    from quoth.store.vectors import VectorStore


class Store(Database):
    """A library's database, with an attribute for each kind of thing that it keeps.

    Those that need NumPy are imported at first use, so that listing sources starts quickly.
    """

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.sources = SourceStore(self)
        self.words = WordStore(self)
        self.corrections = CorrectionStore(self)
        self.checkpoints = CheckpointStore(self)
        self.tables = TableStore(self)
        self.overview = Overview(self)

    @cached_property
    def passages(self) -> "PassageStore":
        from quoth.store.passages import PassageStore

        return PassageStore(self)

    @cached_property
    def vectors(self) -> "VectorStore":
        from quoth.store.vectors import VectorStore

        return VectorStore(self)

    @cached_property
    def shards(self) -> "ShardStore":
        from quoth.store.shards import ShardStore

        return ShardStore(self)

    def empty(self, source_id: int) -> None:
        """Delete all that was read, heard or seen of a source. Its corrections wait for new words."""
        with self.writing():
            if screen_id := self.sources.screen_of(source_id):
                self.delete(screen_id)
            self.words.replace(source_id, ())
            self.passages.replace(source_id, (), ())
            self.tables.remove(source_id)
            self.checkpoints.clear(source_id)
            self.corrections.unplace(source_id)
            self.sources.update(source_id, reader=None, language=None)

    def delete(self, source_id: int) -> None:
        """Delete a source that has no corrections, with all that it holds."""
        with self.writing() as connection:
            self.empty(source_id)
            connection.execute("DELETE FROM sources WHERE id = ?", (source_id,))

    def close(self) -> None:
        super().close()
        vars(self).pop("shards", None)  # It keeps the index's files open.
