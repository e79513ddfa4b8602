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

    def close(self) -> None:
        super().close()
        vars(self).pop("shards", None)  # It keeps the index's files open.
