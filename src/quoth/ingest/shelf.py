"""Keeping the list of sources true to the disk. Sources are known by content, so only changes cost work."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from quoth.ingest.discover import Item
from quoth.ingest.fingerprint import Version, inspect
from quoth.store import Store
from quoth.store.sources import Fingerprint
from quoth.tables.catalogue import Tables
from quoth.types.source import Kind, Source, State


class Shelf:
    def __init__(self, store: Store, tables: Tables) -> None:
        self._store = store
        self._tables = tables
        self._inserted: set[int] = set()
        self.removed: list[Source] = []
        """Of the sources that were there before."""

    def inspect(self, item: Item) -> Version:
        if not (known := self._store.sources.at(item.path)):
            return inspect(item)
        awaited = known.state is not State.READY and self._store.sources.awaited(known.id)
        return inspect(item, awaited or self._store.sources.fingerprint(known.id))

    def follow_renames(self, versions: Sequence[Version]) -> None:
        """Move each source to where its content is now. All at once, as files may have swapped names."""
        digests = {version.item.path: version.digest for version in versions}
        with self._store.writing():
            moves: dict[int, Item] = {}
            for version in versions:
                twins = self._store.sources.with_digest(version.digest)
                if all(twin.path != version.item.path for twin in twins):
                    left = (
                        twin
                        for twin in twins
                        if twin.is_missing or digests.get(twin.path, version.digest) != version.digest
                    )
                    if twin := next((twin for twin in left if twin.id not in moves), None):
                        moves[twin.id] = version.item
            for item in moves.values():
                if (overwritten := self._store.sources.at(item.path)) and overwritten.id not in moves:
                    self.remove(overwritten)
            for source_id, item in moves.items():
                self._move(source_id, item)

    def place(self, version: Version, changing: Mapping[Path, str]) -> tuple[Source, bool]:
        """The source that stands for this item, and whether it holds the item's content already.

        `changing` has the present digests of all the items being added.
        """
        item = version.item
        with self._store.writing():
            here = self._store.sources.at(item.path)
            if item.captions and (
                alone := self._store.sources.at(item.captions)
            ):  # The recording came later.
                if here:
                    self.remove(alone)
                else:
                    here = self._move(alone.id, item)
            twins = self._store.sources.with_digest(version.digest)
            if here and here in twins:
                return self._settle(here, version), True
            for twin in twins:
                is_copy = twin.state is State.READY and changing.get(twin.path) in (None, version.digest)
                if is_copy and not (here and here.is_curated):
                    if here:
                        self.remove(here)
                    # Of two copies of the same captions, keep the one that can be played.
                    if item.kind is Kind.RECORDING and twin.kind is not Kind.RECORDING:
                        twin = self._settle(self._move(twin.id, item), version)
                    return twin, True
            source_id = here.id if here else self._store.sources.insert(item.path, item.name, item.kind)
            if not here:
                self._inserted.add(source_id)
            # The old words stay, unseen, until new ones replace them: the file may yet be put back.
            awaited = Fingerprint(version.stamp, version.digest)
            source = self._updated(source_id, state=State.PENDING, error=None, awaited=awaited)
            self._store.corrections.adopt(source, version.digest)
            return source, False

    def remove(self, source: Source) -> None:
        with self._store.writing():
            self._store.corrections.set_aside(source, self._store.sources.fingerprint(source.id).digest)
            self._tables.remove(source.id)
            self._store.sources.delete(source.id)
        if source.id not in self._inserted:
            self.removed.append(source)

    def departed(self, folders: Iterable[Path]) -> Sequence[Source]:
        """The sources in these folders whose files are no longer there."""
        inside = sorted(
            {source_id for folder in folders for source_id in self._store.overview.inside(folder)}
        )
        return [source for source in map(self._store.sources.get, inside) if source and source.is_missing]

    def _settle(self, source: Source, version: Version) -> Source:
        # A file added alone, and later with its folder, gains the folder in its name.
        name = max(source.name, version.item.name, key=len)
        stamp = self._store.sources.fingerprint(source.id).stamp
        if (source.state, source.name, stamp) == (State.READY, name, version.stamp):
            return source
        # With its path, so that a copy of a library lets go of the files from which it was copied.
        return self._updated(
            source.id, state=State.READY, error=None, stamp=version.stamp, name=name, path=version.item.path
        )

    def _move(self, source_id: int, item: Item) -> Source:
        source = self._updated(source_id, path=item.path, name=item.name)
        # Whoever published the captions has not published a recording that joins them later.
        return self._updated(
            source_id, kind=item.kind, published=source.published and source.kind is item.kind
        )

    def _updated(self, source_id: int, **columns: object) -> Source:
        self._store.sources.update(source_id, **columns)
        source = self._store.sources.get(source_id)
        assert source  # This transaction has just seen it.
        return source
