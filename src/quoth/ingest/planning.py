"""Deciding what an `add` has to do, and keeping the tally of what came of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from quoth import progress
from quoth.errors import SourceError
from quoth.ingest.discover import Found, Item
from quoth.ingest.fingerprint import Version
from quoth.ingest.jobs import WorkerError
from quoth.ingest.settings import Settings
from quoth.ingest.shelf import Shelf
from quoth.store import Store
from quoth.tables.catalogue import Tables
from quoth.types.source import AddReport, Kind, Source, State

PLACED_AT_ONCE = 500
"""Files to a transaction: each waits for the disk, and other writers wait for it."""


@dataclass(frozen=True, slots=True)
class Task:
    source: Source
    version: Version
    warnings: tuple[str, ...] = ()


class Plan:
    def __init__(self, store: Store, tables: Tables, settings: Settings, found: Found) -> None:
        self._shelf, self._store, self._settings = Shelf(store, tables), store, settings
        self._failed, self._skipped, self._missing = [*found.failed], [*found.skipped], list[Source]()
        self.added: list[int] = []
        self.unchanged: list[int] = []
        self.slides_read: list[int] = []
        self.versions = self._inspect(found.items)
        self.tasks: list[Task] = []
        self._place_all(store)

    def without_captions(self, task: Task, error: SourceError) -> Task | None:
        """What is left to do for a file that could not be read: hearing it, if it is a recording."""
        item = task.version.item
        if not item.captions or isinstance(error, WorkerError):
            self.fail(task.source, error)
            return None
        try:
            version = self._shelf.inspect(replace(item, captions=None))
        except SourceError as unreadable:
            self.fail(task.source, unreadable)
            return None
        source, is_current = self._shelf.place(version, {})
        if is_current and not self._settings.outdate(source):
            self.unchanged.append(source.id)
            return None
        return Task(source, version, (f"{item.captions.name} {error.cause}; it was not used",))

    def is_still_needed(self, task: Task) -> bool:
        """Another `add` may have done it meanwhile, or found its captions."""
        source = self._store.sources.get(task.source.id)
        if source and source.state is State.READY and not self._settings.outdate(source):
            self.unchanged.append(source.id)
            return False
        return source is not None

    def fail(self, source: Source | None, error: SourceError) -> None:
        self._failed.append(error)
        source = source and self._store.sources.get(source.id)
        if source and not (isinstance(error, WorkerError) and source.state is State.READY):
            self._store.sources.update(source.id, state=State.FAILED, error=error.cause)

    def fail_screen(self, error: WorkerError) -> None:
        self._failed.append(SourceError(error.path, f"its slides were not read: {error.cause}"))

    def clear_departed(self, folders: Iterable[Path]) -> None:
        """Remove what has left the folders, but for what costs too much to make again."""
        for source in self._shelf.departed(folders):
            has_words = self._store.sources.fingerprint(source.id).digest
            if source.corrections or (source.kind is Kind.RECORDING and has_words):
                self._missing.append(source)
            else:
                self._shelf.remove(source)

    def report(self) -> AddReport:
        """By name, as a cluster finishes files in no fixed order."""
        added, unchanged, slides_read = (
            tuple(sorted(filter(None, map(self._store.sources.get, ids)), key=lambda source: source.name))
            for ids in (self.added, self.unchanged, self.slides_read)
        )
        causes = {error.path: error for error in self._failed}  # A video may fail as picture and as sound.
        failed = tuple(causes[path] for path in sorted(causes))
        removed, missing = tuple(self._shelf.removed), tuple(self._missing)
        return AddReport(added, unchanged, failed, tuple(self._skipped), removed, missing, slides_read)

    def _inspect(self, items: Sequence[Item]) -> list[Version]:
        versions, track = [], progress.tracker("checking", "the files")
        for done, item in enumerate(items):
            track(done, len(items))
            try:
                versions.append(self._shelf.inspect(item))
            except SourceError as error:
                self.fail(self._store.sources.at(item.path), error)
        track(len(items), len(items))
        return versions

    def _place_all(self, store: Store) -> None:
        self._shelf.follow_renames(self.versions)
        digests = {version.item.path: version.digest for version in self.versions}
        planned: dict[str, int] = {}
        # Known files first: of two copies, the one that the library has must not look like the new one.
        versions = sorted(self.versions, key=lambda version: not self._store.sources.at(version.item.path))
        for first in range(0, len(versions), PLACED_AT_ONCE):
            with store.writing():
                for version in versions[first : first + PLACED_AT_ONCE]:
                    self._place(version, digests, planned)

    def _place(self, version: Version, digests: Mapping[Path, str], planned: dict[str, int]) -> None:
        """`planned` has the source of each task so far, by its digest."""
        here = self._store.sources.at(version.item.path)
        if version.digest in planned and not (here and here.is_curated):
            if here:
                self._shelf.remove(here)
            self.unchanged.append(planned[version.digest])
            return
        source, is_current = self._shelf.place(version, digests)
        if is_current and not (source.path == version.item.path and self._settings.outdate(source)):
            self.unchanged.append(source.id)
        else:
            self.tasks.append(Task(source, version))
            planned[version.digest] = source.id
