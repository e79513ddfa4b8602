"""One `add`: diff, apply, then the jobs. Tables and text come first, so that they can be asked meanwhile."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import partial
from importlib.metadata import version as installed_version
from pathlib import Path
from typing import Any

from quoth import progress
from quoth.errors import SourceError
from quoth.ingest.apply import apply
from quoth.ingest.diff import Keep, Read, Remove, diff
from quoth.ingest.discover import Found, Item
from quoth.ingest.fingerprint import Version, inspect
from quoth.ingest.jobs import EmbedJob, HearJob, Outcome, Prepared, ReadJob, ScreenJob, WorkerError, run_jobs
from quoth.ingest.journal import StoredJournal
from quoth.ingest.lock import turn
from quoth.ingest.settings import Settings
from quoth.ingest.vocabulary import Vocabulary
from quoth.lectures.index import anchoring
from quoth.lectures.index.backfill import Backfill
from quoth.lectures.index.indexer import Indexed, Indexer
from quoth.lectures.index.revising import Revised
from quoth.lectures.model_sets import MULTILINGUAL
from quoth.ocr import video
from quoth.store import Store
from quoth.tables.catalogue import Tables
from quoth.types.source import AddReport, Kind, Source, State
from quoth.types.transcript import Transcript

Unread = dict[Source, Version]


class Adding:
    """Jobs do the slow work, here or on a cluster. Only this writes the library."""

    def __init__(self, store: Store, tables: Tables, settings: Settings) -> None:
        self._store, self._tables, self._settings, self._indexer = store, tables, settings, Indexer(store)
        self._run: Callable[..., Generator[tuple[Any, Outcome]]] = partial(run_jobs, settings)
        self._added, self._unchanged, self._slides_read = list[Path](), list[Path](), list[Path]()
        self._failed, self._removed = list[SourceError](), list[Source]()
        self._warnings: dict[Path, str] = {}

    def run(self, found: Found) -> AddReport:
        with ExitStack() as stack:
            if address := self._settings.cluster:  # A wrong address must show before anything is changed.
                from quoth.ingest.cluster.connection import connected

                connection = stack.enter_context(connected(address))
                from quoth.ingest.cluster.client import Cluster

                self._run = Cluster(connection, self._settings).run_jobs
            versions = self._inspect(found.items)
            unread = self._reconcile(versions)
            self._add_tables({source: each for source, each in unread.items() if not source.kind.has_words})
            unheard = {source: each for source, each in unread.items() if each.item.needs_hearing}
            readable = {s: each for s, each in unread.items() if s.kind.has_words and s not in unheard}
            if uncaptioned := self._read(readable):
                unheard |= self._reconcile(self._inspect(uncaptioned))
            missing = self._clear_departed(found.folders)
            self._read_screens([version for version in versions if version.item.kind is Kind.RECORDING])
            if unheard:
                self._hear(unheard)
            if self._settings.multilingual or self._added or self._slides_read:
                self._embed()
        at = {source.path: source for source in self._store.sources.all()}
        added, unchanged, slides_read = (  # By name, as a cluster finishes files in no fixed order.
            tuple(sorted(filter(None, map(at.get, paths)), key=lambda source: source.name))
            for paths in (self._added, self._unchanged, self._slides_read)
        )
        causes = {error.path: error for error in [*found.failed, *self._failed]}  # One for each file.
        failed, skipped = tuple(causes[path] for path in sorted(causes)), tuple(found.skipped)
        return AddReport(added, unchanged, failed, skipped, tuple(self._removed), missing, slides_read)

    def _inspect(self, items: Sequence[Item]) -> list[Version]:
        versions, track = [], progress.tracker("checking", "the files")
        known = {each.source.path: each for each in self._store.sources.known()}
        for done, item in enumerate(items):
            track(done, len(items))
            here = known.get(item.path)
            try:
                versions.append(inspect(item, here.latest if here else None))
            except SourceError as error:
                self._fail(here.source if here else None, error)
        track(len(items), len(items))
        return versions

    def _reconcile(self, versions: Sequence[Version]) -> Unread:
        with self._store.writing():
            known = self._store.sources.known()
            gone = {each.source.id for each in known if each.source.is_missing}
            apply(self._store, steps := diff(versions, known, gone, self._settings.outdate))
            at = {source.path: source for source in self._store.sources.all()}
        self._unchanged += (step.holder for step in steps if isinstance(step, Keep))
        self._removed += (step.source for step in steps if isinstance(step, Remove))
        return {at[step.version.item.path]: step.version for step in steps if isinstance(step, Read)}

    def _clear_departed(self, folders: Sequence[Path]) -> tuple[Source, ...]:
        """Remove what has left the folders, and return what stays as it costs too much to make again."""
        missing = []
        for source, _, digest, _ in self._store.sources.known():
            if source.is_missing and any(map(source.path.is_relative_to, folders)):
                if source.corrections or (source.kind is Kind.RECORDING and digest):
                    missing.append(source)
                else:
                    apply(self._store, [Remove(source)])
                    self._removed.append(source)
        return tuple(missing)

    def _add_tables(self, unread: Unread) -> None:
        for source in sorted(unread, key=lambda source: source.kind is Kind.DOMAIN):  # Those speak of tables.
            # Others must not wait while a sheet is read, so its rows are of no known content meanwhile.
            self._store.sources.update(source.id, stamp=None, digest=None)
            try:
                if self._store.sources.get(source.id):  # It may have been removed meanwhile.
                    warnings = self._tables.add(source.id, source.path, self._settings.encoding)
                    self._finish(source, unread[source], warnings)
            except SourceError as error:
                self._fail(source, error)

    def _read(self, unread: Unread) -> list[Item]:
        """Add the files that need no recogniser, and return the recordings whose captions are useless."""
        uncaptioned = []
        # In two rounds, so that a file's language does not depend on which others were finished before it.
        later = [source for source in unread if source.kind in (Kind.TEXT, Kind.SLIDES)]
        for sources in ([source for source in unread if source.kind not in (Kind.TEXT, Kind.SLIDES)], later):
            usual = self._usual_language() if sources is later else None
            jobs = (ReadJob(s, self._indexer.held(s), unread[s], usual) for s in sources)
            for job, outcome in self._run(jobs, len(sources)):
                item = job.version.item
                if isinstance(outcome, Prepared) and outcome.language:
                    self._keep(job, outcome)
                elif isinstance(outcome, Prepared):
                    later.append(job.source)
                elif item.captions and not isinstance(outcome, WorkerError):
                    self._warnings[item.path] = f"{item.captions.name} {outcome.cause}; it was not used"
                    uncaptioned.append(replace(item, captions=None))
                else:
                    self._fail(job.source, outcome)
        return uncaptioned

    def _read_screens(self, recordings: Sequence[Version]) -> None:
        sources, unread = self._store.sources, Unread()
        can_read = self._settings.slides and video.available()
        for version in recordings:
            if not (source := sources.at(version.item.path)) or source.kind is not Kind.RECORDING:
                continue
            known = sources.fingerprint(screen_id := sources.screen_of(source.id))
            if can_read or screen_id:
                with suppress(SourceError):  # The captions serve without it, and the next `add` tries again.
                    film = replace(version.item, captions=None)
                    now = version if film == version.item else inspect(film, known)
                    if now.digest != known.digest:
                        unread[source] = now
                    if screen_id and now.digest != known.digest:  # The old video's words go in any case.
                        sources.delete(screen_id)
                        self._indexer.refresh(source.id)
                    elif screen_id and now.stamp != known.stamp:
                        sources.update(screen_id, stamp=now.stamp)
        if not unread or not can_read:
            return
        with turn(self._store.folder / "slides.lock"):
            usual, still = self._usual_language(), [s for s in unread if not sources.screen_of(s.id)]
            jobs = (ScreenJob(s, self._indexer.held(s), unread[s], usual) for s in still)
            for job, outcome in self._run(jobs, len(still)):
                if isinstance(outcome, WorkerError):
                    self._fail(None, SourceError(outcome.path, f"its slides were not read: {outcome.cause}"))
                else:
                    self._keep_screen(job, outcome)

    def _hear(self, unheard: Unread) -> None:
        settings, usual = self._settings, self._usual_language()
        journal = StoredJournal(self._store.checkpoints)
        # Whatever could change a window's words: a checkpoint made under anything else is not used.
        recipe = f"{installed_version('quoth')} {settings.recogniser} {settings.language}"

        def is_done(source: Source) -> bool:  # Another `add` may have heard it, or found its captions.
            now = self._store.sources.get(source.id)
            return not now or (now.state is State.READY and not settings.outdate(now))

        def jobs(sources: Iterable[Source]) -> Iterator[HearJob]:
            for lexicon, recordings in Vocabulary(self._store, self._tables).for_recordings(sources):
                for source in recordings:
                    journal.open(source, f"{unheard[source].digest} {recipe} {lexicon.digest}")
                    held = self._indexer.held(source)._replace(sentences=(), vectors=None)  # Of no use.
                    yield HearJob(source, held, unheard[source], usual, lexicon)

        with turn(self._store.folder / "transcribing.lock"):
            pending = dict.fromkeys(source for source in unheard if not is_done(source))
            self._unchanged += (source.path for source in unheard if source not in pending)
            with closing(self._run(jobs(pending), len(pending), journal)) as outcomes:
                for job, outcome in outcomes:
                    if is_done(job.source):
                        self._unchanged.append(job.source.path)
                    elif isinstance(outcome, SourceError):
                        self._fail(job.source, outcome)
                    else:
                        self._keep(job, outcome, settings.recogniser)

    def _embed(self) -> None:
        corpus, backfill = self._store.sources.corpus().quotable(), Backfill(self._store)
        is_due = len(corpus.languages()) > 1 and not backfill.is_too_long(corpus, MULTILINGUAL)
        lacking = backfill.lacking(corpus, MULTILINGUAL) if is_due or self._settings.multilingual else []
        jobs = (EmbedJob(source, self._indexer.held(source), MULTILINGUAL) for source in lacking)
        for job, outcome in self._run(jobs, len(lacking)):
            vectors = outcome.vectors if isinstance(outcome, Prepared) else None
            Indexer(self._store, vectors).embed(job.source, job.model_set)

    def _usual_language(self) -> str:
        return self._store.overview.spoken_language() or "en"

    def _keep(self, job: ReadJob | HearJob, prepared: Prepared, model: str | None = None) -> None:
        transcript, language, sentences, vectors = prepared
        words, indexer = transcript.words, Indexer(self._store, vectors)

        def plan() -> Indexed | None:
            if not (source := self._store.sources.get(job.source.id)):
                return None
            same_file = self._store.sources.fingerprint(source.id).digest == job.version.digest
            edits = self._store.corrections.edits(source.id)
            edits = anchoring.placed(edits, words, same_sound=bool(model) and same_file)
            return indexer.index(replace(source, language=language), Revised(sentences, edits))

        with self._store.writing_after(plan) as indexed:
            if indexed:
                indexer.store(indexed)
                duration = transcript.duration or (words[-1].end if words else None)
                facts = {"language": language, "duration": duration, "model": model}
                facts["kind"] = job.kind_of(transcript)
                self._finish(job.source, job.version, transcript.warnings, **facts)

    def _keep_screen(self, job: ScreenJob, shown: Outcome) -> None:
        if isinstance(shown, SourceError):
            warning = f"Its picture was not read: {shown.cause}"
            shown = Prepared(Transcript((), warnings=(warning,)), None, [], {})
        language, indexer = shown.language if shown.sentences else None, Indexer(self._store, shown.vectors)
        # It has no id until it is stored, together with its words.
        indexed = indexer.index(replace(job.source, id=0, language=language), Revised(shown.sentences))
        with self._store.writing():
            if not self._store.sources.get(job.source.id):
                return
            screen_id = self._store.sources.insert_screen(job.source.id)
            indexer.store(replace(indexed, source_id=screen_id))
            self._ready(screen_id, job.version, language=language, warnings=shown.transcript.warnings)
        if shown.sentences:
            indexer.refresh(job.source.id)  # Spoken passages end where the slides change.
            self._slides_read.append(job.source.path)

    def _finish(self, source: Source, version: Version, warnings: Sequence[str], **facts: object) -> None:
        warnings = [*filter(None, [self._warnings.get(source.path)]), *warnings]
        self._ready(source.id, version, warnings=warnings, **facts)
        self._store.checkpoints.clear(source.id)
        self._added.append(source.path)

    def _ready(self, source_id: int, version: Version, **facts: object) -> None:
        facts |= {"state": State.READY, "error": None, "stamp": version.stamp, "digest": version.digest}
        self._store.sources.update(source_id, **facts)

    def _fail(self, source: Source | None, error: SourceError) -> None:
        self._failed.append(error)
        source = source and self._store.sources.get(source.id)
        if source and not (isinstance(error, WorkerError) and source.state is State.READY):
            self._store.sources.update(source.id, state=State.FAILED, error=error.cause)
