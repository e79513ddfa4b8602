"""One `add`: tables and text first, so that they can be asked meanwhile; then slides; then speech."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from importlib.metadata import version as installed_version

from quoth.errors import SourceError
from quoth.ingest.discover import Found
from quoth.ingest.jobs import Job, LocalWorker, Prepared, Work, WorkerError, Workers
from quoth.ingest.journal import StoredJournal
from quoth.ingest.lock import turn
from quoth.ingest.planning import Plan, Task
from quoth.ingest.settings import Settings
from quoth.ingest.video_slides import VideoSlides
from quoth.ingest.vocabulary import Vocabulary
from quoth.lectures.index import anchoring, sharding
from quoth.lectures.index.backfill import Backfill
from quoth.lectures.index.indexer import Indexed, Indexer
from quoth.lectures.index.revising import Revised
from quoth.lectures.model_sets import MULTILINGUAL
from quoth.ocr import video as screen
from quoth.store import Store
from quoth.tables.catalogue import Tables
from quoth.types.source import AddReport, Kind, State


class Adding:
    """Workers do the slow part of each job. Only this writes the library."""

    _plan: Plan
    _workers: Workers

    def __init__(
        self,
        store: Store,
        tables: Tables,
        settings: Settings,
    ) -> None:
        self._store = store
        self._tables = tables
        self._vocabulary = Vocabulary(store, tables)
        self._settings = settings
        self._overview, self._indexer = store.overview, Indexer(store)

    def run(self, found: Found) -> AddReport:
        # A wrong address must show before anything is changed.
        with _workers(self._settings) as self._workers:
            self._plan = plan = Plan(self._store, self._tables, self._settings, found)
            self._add_tables(task for task in plan.tasks if not task.version.item.kind.has_words)
            with_words = [task for task in plan.tasks if task.version.item.kind.has_words]
            unheard = [task for task in with_words if task.version.item.needs_hearing]
            unheard += self._read([task for task in with_words if not task.version.item.needs_hearing])
            plan.clear_departed(found.folders)
            self._read_screens()
            if unheard:
                self._transcribe(unheard)
            if self._settings.multilingual or plan.added or plan.slides_read:
                self._index_across_languages()
        sharding.update(self._store)
        return plan.report()

    def _add_tables(self, tasks: Iterable[Task]) -> None:
        # A domain file speaks of tables, so those come first.
        for task in sorted(tasks, key=lambda task: task.source.kind is Kind.DOMAIN):
            # Not in one transaction, or others would wait while a sheet is read or a model downloaded.
            # So its rows are of no known content until it is finished.
            self._store.sources.update(task.source.id, stamp=None, digest=None)
            try:
                if self._store.sources.get(task.source.id):  # It may have been removed meanwhile.
                    path, encoding = task.version.item.path, self._settings.encoding
                    self._finish(task, self._tables.add(task.source.id, path, encoding))
            except SourceError as error:
                self._plan.fail(task.source, error)

    def _read(self, tasks: Sequence[Task]) -> list[Task]:
        """Add the files that need no recogniser. What comes back are recordings with useless captions."""
        unheard, written = [], (Kind.TEXT, Kind.SLIDES)

        def read(some: Sequence[Task], usual_language: str | None) -> Iterator[Task]:
            """Yields those whose language cannot be told without the course's."""
            by_id = {task.source.id: task for task in some}
            jobs = (self._job(Work.READ, task, usual_language) for task in some)
            for job, outcome in self._workers.prepare(jobs, len(some)):
                task = by_id[job.source.id]
                if isinstance(outcome, SourceError):
                    unheard.append(self._plan.without_captions(task, outcome))
                elif outcome.language:
                    self._keep(task, outcome)
                else:
                    yield task

        # In two rounds, so that a file's language does not depend on which others were finished before it.
        later = [task for task in tasks if task.source.kind in written]
        later += read([task for task in tasks if task.source.kind not in written], None)
        if later:
            list(read(later, self._usual_language()))
        return list(filter(None, unheard))

    def _read_screens(self) -> None:
        can_read = self._settings.slides and screen.available()
        slides, tasks = VideoSlides(self._store, can_read=can_read), {}
        for version in (version for version in self._plan.versions if version.item.kind is Kind.RECORDING):
            source = self._store.sources.at(version.item.path)
            if source and source.kind is Kind.RECORDING and (video := slides.unread(source, version)):
                tasks[source.id] = Task(source, video)
        if not tasks:
            return
        with turn(self._store.folder / "slides.lock"):
            unread = (task for task in tasks.values() if not slides.is_current(task.source, task.version))
            usual = self._usual_language()
            jobs = (self._job(Work.SCREEN, task, usual) for task in unread)
            for job, outcome in self._workers.prepare(jobs, len(tasks)):
                if isinstance(outcome, WorkerError):
                    self._plan.fail_screen(outcome)
                elif slides.store(job.source, tasks[job.source.id].version, outcome):
                    self._plan.slides_read.append(job.source.id)

    def _transcribe(self, tasks: Sequence[Task]) -> None:
        settings, usual = self._settings, self._usual_language()
        journal = StoredJournal(self._store.checkpoints)
        # Whatever could change a window's words: a checkpoint made under anything else is not used.
        recipe = f"{installed_version('quoth')} {settings.recogniser} {settings.language}"

        def jobs() -> Iterator[Job]:
            for lexicon, recordings in self._vocabulary.for_recordings(t.source for t in pending.values()):
                for task in (pending[recording.id] for recording in recordings):
                    journal.open(task.source, f"{task.version.digest} {recipe} {lexicon.digest}")
                    yield replace(self._job(Work.HEAR, task, usual), lexicon=lexicon)

        with turn(self._store.folder / "transcribing.lock"):
            pending = {task.source.id: task for task in tasks if self._plan.is_still_needed(task)}
            with closing(self._workers.prepare(jobs(), len(pending), journal)) as outcomes:
                for job, outcome in outcomes:
                    if not self._plan.is_still_needed(task := pending[job.source.id]):
                        continue
                    if isinstance(outcome, SourceError):
                        self._plan.fail(task.source, outcome)
                    else:
                        self._keep(task, outcome, settings.recogniser)

    def _index_across_languages(self) -> None:
        corpus = self._store.sources.corpus().quotable()
        backfill = Backfill(self._store)
        if not self._settings.multilingual and (
            len(corpus.languages()) < 2 or backfill.is_too_long(corpus, MULTILINGUAL)
        ):
            return
        lacking = backfill.lacking(corpus, MULTILINGUAL)
        jobs = (Job(Work.EMBED, source, None, self._indexer.held(source, words=True)) for source in lacking)
        for job, outcome in self._workers.prepare(jobs, len(lacking)):
            vectors = outcome.vectors if isinstance(outcome, Prepared) else None
            Indexer(self._store, vectors).embed(job.source, MULTILINGUAL)

    def _job(self, work: Work, task: Task, usual_language: str | None) -> Job:
        held = self._indexer.held(task.source, words=work is Work.SCREEN)
        return Job(work, task.source, task.version, held, usual_language)

    def _usual_language(self) -> str:
        return self._overview.spoken_language() or "en"

    def _keep(self, task: Task, prepared: Prepared, model: str | None = None) -> None:
        transcript, language, sentences, vectors = prepared
        words, indexer = transcript.words, Indexer(self._store, vectors)

        def plan() -> Indexed | None:
            if not (source := self._store.sources.get(task.source.id)):
                return None
            same_file = self._store.sources.fingerprint(source.id).digest == task.version.digest
            edits = self._store.corrections.edits(source.id)
            edits = anchoring.placed(edits, words, same_sound=bool(model) and same_file)
            return indexer.index(replace(source, language=language), Revised(sentences, edits))

        with self._store.writing_after(plan) as indexed:
            if indexed:
                indexer.store(indexed)
                duration = transcript.duration or (words[-1].end if words else None)
                self._finish(task, transcript.warnings, language=language, duration=duration, model=model)

    def _finish(self, task: Task, warnings: Sequence[str], **columns: object) -> None:
        self._store.sources.update(
            task.source.id,
            state=State.READY,
            error=None,
            stamp=task.version.stamp,
            digest=task.version.digest,
            warnings=[*task.warnings, *warnings],
            **columns,
        )
        self._store.checkpoints.clear(task.source.id)
        self._plan.added.append(task.source.id)


@contextmanager
def _workers(settings: Settings) -> Iterator[Workers]:
    if settings.cluster is None:
        yield LocalWorker(settings)
        return
    from quoth.ingest.cluster.connection import connected

    with connected(settings.cluster) as connection:
        from quoth.ingest.cluster.client import Cluster

        yield Cluster(connection, settings)
