"""Keeping the list of sources true to the disk. Sources are known by content, so only changes cost work."""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from quoth.errors import SourceError
from quoth.ingest.discovery import Item
from quoth.lectures.indexing import Indexed, Indexer
from quoth.source import Kind, Source, State
from quoth.store.database import Database
from quoth.store.sources import SourceStore
from quoth.tables.catalogue import Tables


@dataclass(frozen=True, slots=True)
class Version:
    """An item as it is on disk now."""

    item: Item
    stamp: str
    digest: str


class Shelf:
    def __init__(self, database: Database, sources: SourceStore, tables: Tables) -> None:
        self._database = database
        self._sources = sources
        self._tables = tables

    def inspect(self, item: Item) -> Version:
        # SQLite keeps recent changes in a second file.
        files = [item.content, *filter(Path.exists, [Path(f"{item.content}-wal")])]
        try:
            stats = [(file.name, file.stat()) for file in files]
            stamp = " ".join(f"{name}:{s.st_size}:{s.st_mtime_ns}:{s.st_ctime_ns}" for name, s in stats)
            if known := self._sources.at(item.path):
                old_stamp, old_digest = self._sources.fingerprint(known.id)
                if old_stamp == stamp and old_digest:
                    return Version(item, stamp, old_digest)
            digests = []
            for file in files:
                with file.open("rb") as content:
                    digests.append(hashlib.file_digest(content, "sha256").hexdigest())
        except OSError as error:
            raise SourceError(item.content, str(error.strerror).lower()) from error
        # Empty files are not copies of one another: each must be reported.
        return Version(item, stamp, "+".join(digests) if stats[0][1].st_size else f"empty {item.path}")

    def place(self, version: Version, changing: dict[Path, str]) -> tuple[Source, bool]:
        """The source that stands for this item, and whether it holds the item's content already.

        `changing` has the present digests of all the items being added.
        """
        item = version.item
        with self._database.writing():
            here = self._sources.at(item.path)
            if item.captions and (alone := self._sources.at(item.captions)):  # The recording came later.
                if here:
                    self.remove(alone)
                else:
                    here = self._move(alone, item)
            twins = self._sources.with_digest(version.digest)
            if here and here in twins:
                return self._settle(here, version), True
            for twin in twins:
                gone = not twin.path.exists()
                if gone or (
                    twin.state is State.READY and changing.get(twin.path, version.digest) == version.digest
                ):
                    if here:
                        self.remove(here)
                    # Of two copies of the same captions, keep the one that can be played.
                    if gone or (item.kind is Kind.RECORDING and twin.kind is not Kind.RECORDING):
                        twin = self._settle(self._move(twin, item), version)
                    return twin, True
            source_id = here.id if here else self._sources.insert(item.path, item.name, item.kind)
            # The old words stay, unseen, until new ones replace them: the file may yet be put back.
            return self._updated(source_id, state=State.PENDING, error=None), False

    def remove(self, source: Source) -> None:
        with self._database.writing():
            self._tables.remove(source.id)
            Indexer(self._database).store(source.id, Indexed())
            self._sources.delete(source.id)

    def departed(self, folders: Iterable[Path]) -> Sequence[Source]:
        """The sources in these folders whose files are no longer there."""
        inside = (s for s in self._sources.all() if any(s.path.is_relative_to(folder) for folder in folders))
        return [source for source in inside if _is_gone(source.path)]

    def _settle(self, source: Source, version: Version) -> Source:
        # A file added alone, and later with its folder, gains the folder in its name.
        name = max(source.name, version.item.name, key=len)
        if (source.state, source.name, self._sources.fingerprint(source.id).stamp) == (
            State.READY,
            name,
            version.stamp,
        ):
            return source
        return self._updated(source.id, state=State.READY, error=None, stamp=version.stamp, name=name)

    def _move(self, source: Source, item: Item) -> Source:
        return self._updated(source.id, path=item.path, name=item.name, kind=item.kind)

    def _updated(self, source_id: int, **columns: object) -> Source:
        self._sources.update(source_id, **columns)
        source = self._sources.get(source_id)
        assert source  # This transaction has just seen it.
        return source


def _is_gone(path: Path) -> bool:
    """A file behind a folder that cannot be read is not gone."""
    with suppress(OSError):
        return not path.exists()
    return False
