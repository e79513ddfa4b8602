"""One `add`: text and tables first, so that they can be asked meanwhile; then slides; then speech."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from importlib.metadata import version as installed_version
from pathlib import Path

from quoth.errors import SourceError
from quoth.ingest.discovery import Found, Item
from quoth.ingest.journal import StoredJournal
from quoth.ingest.languages import language_of
from quoth.ingest.settings import Settings
from quoth.ingest.shelf import Shelf, Version
from quoth.ingest.turns import turn
from quoth.ingest.video_slides import VideoSlides
from quoth.ingest.vocabulary import Vocabulary
from quoth.lectures import anchoring
from quoth.lectures.answering import Lectures
from quoth.lectures.indexing import Indexed, Indexer
from quoth.lectures.revising import Revised
from quoth.lectures.sentences import split
from quoth.source import AddReport, Kind, Source, State
from quoth.sources.slides import read_slides
from quoth.sources.transcripts import read_transcript
from quoth.speech.names import DEFAULT_MODEL
from quoth.store.checkpoints import CheckpointStore
from quoth.store.corrections import CorrectionStore
from quoth.store.database import Database
from quoth.store.sources import SourceStore
from quoth.tables.catalogue import Tables
from quoth.transcript import Transcript


@dataclass(frozen=True, slots=True)
class _Task:
    source: Source
    version: Version
    warnings: tuple[str, ...] = ()


class Adding:
    def __init__(
        self,
        database: Database,
        sources: SourceStore,
        tables: Tables,
        vocabulary: Vocabulary,
        settings: Settings,
    ) -> None:
        self._database = database
        self._sources = sources
        self._tables = tables
        self._vocabulary = vocabulary
        self._settings = settings
        self._shelf = Shelf(database, sources, tables)
        self._added: list[int] = []
        self._unchanged: list[int] = []
        self._failed: list[SourceError] = []

    def run(self, found: Found) -> AddReport:
        before = self._sources.all()
        self._failed += found.failed
        versions = self._inspect(found.items)
        tasks = self._plan(versions)
        unheard = [task for task in tasks if _needs_hearing(task.version.item)]
        # A domain file speaks of tables, so those come first.
        for task in sorted(tasks, key=lambda task: task.source.kind is Kind.DOMAIN):
            if not _needs_hearing(task.version.item):
                unheard += self._read(task)
        missing = self._clear_departed(found.folders)
        slides_read = list(self._read_screens(versions))
        if unheard:
            self._transcribe(unheard)
        if self._added or slides_read:
            Lectures(self._database).index_across_languages(self._sources.with_words(self._sources.all()))
        now = {source.id: source for source in self._sources.all()}
        added, unchanged, with_slides = (
            tuple(now[source_id] for source_id in ids if source_id in now)
            for ids in (self._added, self._unchanged, slides_read)
        )
        removed = tuple(source for source in before if source.id not in now)
        return AddReport(
            added, unchanged, tuple(self._failed), tuple(found.skipped), removed, tuple(missing), with_slides
        )

    def _inspect(self, items: Sequence[Item]) -> list[Version]:
        versions = []
        for item in items:
            with self._failing_alone(self._sources.at(item.path)):
                versions.append(self._shelf.inspect(item))
        return versions

    def _plan(self, versions: Sequence[Version]) -> list[_Task]:
        self._shelf.follow_renames(versions)
        digests = {version.item.path: version.digest for version in versions}
        tasks: list[_Task] = []
        planned: dict[str, int] = {}
        # Known files first: of two copies, the one that the library has must not look like the new one.
        for version in sorted(versions, key=lambda version: not self._sources.at(version.item.path)):
            here = self._sources.at(version.item.path)
            if version.digest in planned and not (here and here.is_curated):
                if here:
                    self._shelf.remove(here)
                self._unchanged.append(planned[version.digest])
                continue
            source, is_current = self._shelf.place(version, digests)
            if is_current and not (source.path == version.item.path and self._settings.outdate(source)):
                self._unchanged.append(source.id)
            else:
                tasks.append(_Task(source, version))
                planned[version.digest] = source.id
        return tasks

    def _read(self, task: _Task) -> list[_Task]:
        """Add a file that needs no recogniser. What comes back is a recording whose captions were no use."""
        item, encoding = task.version.item, self._settings.encoding
        with self._failing_alone(task.source):
            if not item.kind.has_words:
                # Not in one transaction, or others would wait while a sheet is read or a model downloaded.
                # So its rows are of no known content until it is finished.
                self._sources.update(task.source.id, stamp=None, digest=None)
                if self._sources.get(task.source.id):  # It may have been removed meanwhile.
                    self._finish(task, self._tables.add(task.source.id, item.path, encoding))
                return []
            try:
                is_slides = item.kind is Kind.SLIDES
                self._store(
                    task, read_slides(item.path) if is_slides else read_transcript(item.content, encoding)
                )
            except SourceError as error:
                if not item.captions:
                    raise
                version = self._shelf.inspect(replace(item, captions=None))
                source, is_current = self._shelf.place(version, {})
                if not is_current or self._settings.outdate(source):
                    return [_Task(source, version, (f"{item.captions.name} {error.cause}; it was not used",))]
                self._unchanged.append(source.id)
        return []

    def _read_screens(self, versions: Sequence[Version]) -> Iterator[int]:
        slides = VideoSlides(self._database, self._sources, self._settings)
        for version in versions:
            source = self._sources.at(version.item.path)
            if source and source.kind is Kind.RECORDING and slides.update(source, version):
                yield source.id

    def _transcribe(self, tasks: Sequence[_Task]) -> None:
        from quoth.speech.recogniser import Recogniser

        settings = self._settings
        with turn(self._database.folder / "transcribing.lock"):
            pending = {task.source.path: task for task in tasks if self._still_needed(task)}
            lexicon = self._vocabulary.lexicon()
            # Whatever could change a window's words: a checkpoint made under anything else is not used.
            job = f"{installed_version('quoth')} {settings.recogniser} {settings.language} {lexicon.digest}"
            jobs = {path: (task.source.id, f"{task.version.digest} {job}") for path, task in pending.items()}
            journal = StoredJournal(CheckpointStore(self._database), jobs)
            recogniser = Recogniser(
                settings.model or DEFAULT_MODEL, exact=settings.exact, background=settings.background
            )
            with closing(
                recogniser.transcribe(list(pending), settings.language, journal, lexicon)
            ) as results:
                for path, result in results:
                    if self._still_needed(pending[path]):  # Its captions may have come meanwhile.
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

    def _store(self, task: _Task, transcript: Transcript, model: str | None = None) -> None:
        words, indexer = transcript.words, Indexer(self._database)
        language = (
            self._settings.language
            or (model and transcript.language)
            or language_of(transcript, task.source.kind, self._sources.all())
        )
        sentences = split(words, language) if words else []

        def plan() -> Indexed | None:
            if not (source := self._sources.get(task.source.id)):
                return None
            same_file = self._sources.fingerprint(source.id).digest == task.version.digest
            edits = CorrectionStore(self._database).edits(source.id)
            edits = anchoring.placed(edits, words, same_sound=bool(model) and same_file)
            return indexer.index(replace(source, language=language), Revised(sentences, edits))

        with self._database.writing_after(plan) as indexed:
            if indexed:
                indexer.store(indexed)
                CheckpointStore(self._database).clear(task.source.id)
                duration = transcript.duration or (words[-1].end if words else None)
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
        """Remove what has left the folders, but for what costs too much to make again."""
        kept = []
        for source in self._shelf.departed(folders):
            has_words = self._sources.fingerprint(source.id).digest
            if source.corrections or (source.kind is Kind.RECORDING and has_words):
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
