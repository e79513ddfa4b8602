"""One `add`: text and tables first, so that they can be asked while the recordings are transcribed."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from quoth.errors import SourceError
from quoth.ingest.discovery import Item, discover
from quoth.ingest.shelf import Shelf, Version
from quoth.language.detect import detect
from quoth.lectures.indexing import Indexer, index
from quoth.source import AddReport, Kind, Source, State
from quoth.sources.transcripts import read_transcript
from quoth.speech.names import DEFAULT_MODEL
from quoth.store.checkpoints import CheckpointStore
from quoth.store.database import Database
from quoth.store.sources import SourceStore
from quoth.tables.catalogue import Tables
from quoth.transcript import Transcript


@dataclass(frozen=True, slots=True)
class Settings:
    model: str | None = None
    language: str | None = None
    exact: bool = False
    encoding: str | None = None
    background: bool = False

    @property
    def recogniser(self) -> str:
        return (self.model or DEFAULT_MODEL) + (" (exact)" if self.exact else "")

    def outdate(self, source: Source) -> bool:
        """Whether they ask for something else than what a source was made with."""
        if source.model:
            other_recogniser = bool(self.model or self.exact) and source.model != self.recogniser
            return other_recogniser or self.language not in (None, source.language)
        return bool(self.encoding) or (bool(source.language) and self.language not in (None, source.language))


@dataclass(frozen=True, slots=True)
class _Task:
    source: Source
    version: Version
    warnings: tuple[str, ...] = ()


class Adding:
    def __init__(self, database: Database, sources: SourceStore, tables: Tables, settings: Settings) -> None:
        self._database = database
        self._sources = sources
        self._tables = tables
        self._settings = settings
        self._shelf = Shelf(database, sources, tables)
        self._added: list[int] = []
        self._unchanged: list[int] = []
        self._failed: list[SourceError] = []

    def run(self, paths: Iterable[Path]) -> AddReport:
        before = self._sources.all()
        found = discover(paths, self._settings.language)
        self._failed += found.failed
        tasks = self._plan(found.items)
        unread = [task for task in tasks if _needs_hearing(task.version.item)]
        # A domain file speaks of tables, so those come first.
        for task in sorted(tasks, key=lambda task: task.source.kind is Kind.DOMAIN):
            if not _needs_hearing(task.version.item):
                unread += self._read(task)
        missing = self._clear_departed(found.folders)
        if unread:
            self._transcribe(unread)
        now = {source.id: source for source in self._sources.all()}
        return AddReport(
            added=tuple(now[source_id] for source_id in self._added if source_id in now),
            unchanged=tuple(now[source_id] for source_id in self._unchanged if source_id in now),
            failed=tuple(self._failed),
            skipped=tuple(found.skipped),
            removed=tuple(source for source in before if source.id not in now),
            missing=tuple(missing),
        )

    def _plan(self, items: Sequence[Item]) -> list[_Task]:
        versions = []
        for item in items:
            with self._failing_alone(self._sources.at(item.path)):
                versions.append(self._shelf.inspect(item))
        digests = {version.item.path: version.digest for version in versions}
        tasks: dict[str, _Task] = {}
        # Known files first: of two copies, the one that the library has must not look like the new one.
        for version in sorted(versions, key=lambda version: not self._sources.at(version.item.path)):
            if first := tasks.get(version.digest):
                if spare := self._sources.at(version.item.path):
                    self._shelf.remove(spare)
                self._unchanged.append(first.source.id)
                continue
            source, is_current = self._shelf.place(version, digests)
            if is_current and not (source.path == version.item.path and self._settings.outdate(source)):
                self._unchanged.append(source.id)
            else:
                tasks[version.digest] = _Task(source, version)
        return list(tasks.values())

    def _read(self, task: _Task) -> list[_Task]:
        """Add a file that needs no recogniser. What comes back is a recording whose captions were no use."""
        item = task.version.item
        with self._failing_alone(task.source):
            if item.kind in (Kind.TABLE, Kind.DOMAIN):
                with self._database.writing():
                    self._finish(task, self._tables.add(task.source.id, item.path, self._settings.encoding))
                return []
            try:
                self._store(task, read_transcript(item.content, self._settings.encoding), model=None)
            except SourceError as error:
                if not item.captions:
                    raise
                version = self._shelf.inspect(replace(item, captions=None))
                source, is_current = self._shelf.place(version, {})
                if not is_current or self._settings.outdate(source):
                    return [_Task(source, version, (f"{item.captions.name} {error.cause}; it was not used",))]
                self._unchanged.append(source.id)
        return []

    def _transcribe(self, tasks: Sequence[_Task]) -> None:
        from filelock import FileLock

        from quoth.ingest.journal import StoredJournal
        from quoth.speech.recogniser import Recogniser

        settings = self._settings
        # One at a time uses every core, and a second `add` of the same folder then finds its work done.
        with FileLock(self._database.folder / "transcribing.lock"):
            pending = {task.source.path: task for task in tasks if self._still_needed(task)}
            job = f"{settings.recogniser} {settings.language}"
            jobs = {path: (task.source.id, f"{task.version.digest} {job}") for path, task in pending.items()}
            journal = StoredJournal(CheckpointStore(self._database), jobs)
            recogniser = Recogniser(
                settings.model or DEFAULT_MODEL, exact=settings.exact, background=settings.background
            )
            with closing(recogniser.transcribe(list(pending), settings.language, journal)) as results:
                for path, result in results:
                    with self._failing_alone(pending[path].source):
                        if isinstance(result, SourceError):
                            raise result
                        self._store(pending[path], result, settings.recogniser)

    def _still_needed(self, task: _Task) -> bool:
        source = self._sources.get(task.source.id)
        if source and source.state is State.READY and not self._settings.outdate(source):
            self._unchanged.append(source.id)
            return False
        return source is not None

    def _store(self, task: _Task, transcript: Transcript, model: str | None) -> None:
        words = transcript.words
        # What a caption file says of its language is often its editor's default.
        heard_as = transcript.language if model else None
        language = (
            self._settings.language or heard_as or detect(transcript.text, [transcript.language or "en"])
        )
        indexed = index(words, language, task.source.name)
        duration = transcript.duration or (words[-1].end if words else None)
        with self._database.writing():
            if self._sources.get(task.source.id):  # It may have been removed meanwhile.
                Indexer(self._database).store(task.source.id, indexed)
                CheckpointStore(self._database).clear(task.source.id)
                self._finish(task, transcript.warnings, language=language, duration=duration, model=model)

    def _finish(self, task: _Task, warnings: Sequence[str], **columns: object) -> None:
        self._sources.update(
            task.source.id,
            state=State.READY,
            error=None,
            stamp=task.version.stamp,
            digest=task.version.digest,
            warnings=[*task.warnings, *warnings],
            **columns,
        )
        self._added.append(task.source.id)

    def _clear_departed(self, folders: Sequence[Path]) -> list[Source]:
        """Remove what has left the folders, but for recordings: their words cost too much to make again."""
        kept = []
        for source in self._shelf.departed(folders):
            if source.kind is Kind.RECORDING and source.state is State.READY:
                kept.append(source)
            else:
                self._shelf.remove(source)
        return kept

    @contextmanager
    def _failing_alone(self, source: Source | None) -> Iterator[None]:
        try:
            yield
        except SourceError as error:
            self._failed.append(error)
            if source:
                self._sources.update(source.id, state=State.FAILED, error=error.cause)


def _needs_hearing(item: Item) -> bool:
    return item.kind is Kind.RECORDING and not item.captions
