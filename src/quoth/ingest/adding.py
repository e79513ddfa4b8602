"""One `add`: diff, apply, then the jobs. Tables and text come first, so that they can be asked meanwhile."""

# ruff: noqa: PTH110 - pathlib raises where access is denied.
import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import cache, partial
from importlib.metadata import version as installed_version
from pathlib import Path
from typing import Any

from quoth import progress
from quoth.errors import SourceError
from quoth.formats.sheets.read import read_sheets
from quoth.ingest.apply import apply
from quoth.ingest.diff import Disk, Leave, Merge, Put, Step, diff, same_length
from quoth.ingest.discover import Discovery, Item
from quoth.ingest.inspecting import Version, encoding_of, inspect, named, with_uploads
from quoth.ingest.jobs import (
    EmbedJob,
    HearJob,
    Outcome,
    Prepared,
    ReadJob,
    ScreenJob,
    WorkerError,
    is_outdated,
    run_jobs,
)
from quoth.ingest.journal import StoredJournal
from quoth.ingest.results import Results
from quoth.ingest.settings import Settings
from quoth.ingest.uploads import UPLOADS
from quoth.ingest.vocabulary import Vocabulary
from quoth.lectures.index.backfill import Backfill
from quoth.lectures.index.indexer import Held, Indexer, is_heir
from quoth.lectures.model_sets import MODEL_SETS, MULTILINGUAL, model_set_for
from quoth.ocr import video
from quoth.publishing.likeness import Gist
from quoth.speech.names import chosen
from quoth.store import Store
from quoth.store.lock import turn
from quoth.store.sources import Known
from quoth.tables.catalogue import Tables
from quoth.types.source import AddReport, HeldBack, Kind, Source, State
from quoth.types.transcript import Transcript, words_of

Unread = dict[Source, Version]


class Adding:
    """Jobs do the slow work, here or on a cluster. Their results are stored by this process alone."""

    def __init__(self, store: Store, tables: Tables, settings: Settings) -> None:
        self._store, self._tables, self._settings, self._indexer = store, tables, settings, Indexer(store)
        self._run: Callable[..., Generator[tuple[Any, Outcome]]] = partial(run_jobs, settings)
        self._results = Results(store, tables)
        self._removed, self._missing = list[Source](), list[Source]()

    def run(self, found: Discovery) -> AddReport:
        with ExitStack() as stack:
            if (address := self._settings.cluster) is not None:  # A wrong one must show before any change.
                from quoth.ingest.cluster.connection import connected

                connection = stack.enter_context(connected(address))
                from quoth.ingest.cluster.client import Cluster

                self._run = Cluster(connection, self._settings).run_jobs
            library, uploads = self._store.sources.known(), self._store.folder / UPLOADS
            versions = self._inspect([*named(found.items, library, uploads)])
            versions, replaced = with_uploads(versions, library, uploads)
            unread = self._reconcile(versions, found)
            self._note_unread(found)
            self._add_tables({source: each for source, each in unread.items() if not source.kind.has_words})
            unheard = {source: each for source, each in unread.items() if each.item.needs_hearing}
            readable = {s: each for s, each in unread.items() if s.kind.has_words and s not in unheard}
            if uncaptioned := self._read(readable):
                unheard |= self._reconcile(self._inspect(uncaptioned), Discovery())
            if any(version.item.kind is Kind.RECORDING for version in versions):
                self._in_turn("slides.lock", self._read_screens, self._changed_screens(versions))
            self._in_turn("transcribing.lock", self._hear, unheard)
            self._embed()
        for source in self._store.sources.all():  # Last, as the jobs may have had a use for their words.
            if source.state is State.AWAY and not source.is_curated:
                self._results.sweep(source.id)
        passed_over = found.passed_over | dict.fromkeys(replaced, "files that an upload has replaced")
        return self._report(versions, found.failed, passed_over)

    def _report(
        self, versions: Sequence[Version], failed: list[SourceError], passed_over: dict[Path, str]
    ) -> AddReport:
        done, paths = self._results, {version.item.path for version in versions}
        here = [
            each for each in self._store.sources.all() if each.path in paths and each.state is not State.AWAY
        ]
        causes = {error.path: error for error in [*failed, *done.failed]}  # One for each file.
        return AddReport(
            added=tuple(source for source in here if source.id in done.added),
            unchanged=tuple(s for s in here if s.id not in done.added and s.state is State.READY),
            failed=tuple(causes[path] for path in sorted(causes)),
            passed_over=passed_over,
            removed=tuple(self._removed),
            missing=tuple(self._missing),
            slides_read=tuple(source for source in here if source.id in done.slides_read),
            hidden=tuple(
                HeldBack(s, done.hidden[s.path]) for s in here if s.path in done.hidden and not s.published
            ),
        )

    def _inspect(self, items: Sequence[Item]) -> list[Version]:
        versions, track = [], progress.tracker("checking", "the files")
        library = sorted(self._store.sources.known(), key=lambda known: known.source.state is not State.AWAY)
        at = {known.source.path: known for known in library}
        for done, item in enumerate(items):
            track(done, len(items))
            here = at.get(item.path)
            try:
                length = here.source.length if here and here.stamp == here.source.stamp else None
                versions.append(inspect(item, here.stamp, here.digest, length) if here else inspect(item))
            except SourceError as error:
                self._results.fail(here.source if here else None, error)
        track(len(items), len(items))
        return versions

    def _reconcile(self, versions: Sequence[Version], found: Discovery) -> Unread:
        """Bring the list of sources into line with the disk, and return those that must be read."""
        # An earlier Quoth took files that this one knows to be chats, say.
        unwanted = {
            known.source.path
            for known in self._store.sources.known()
            if known.source.path in found.passed_over
            and (known.reader == "first" or not known.source.is_as_read)
        }
        disk = Disk(
            versions,
            found.folders,
            lambda path: path not in unwanted and _exists(path),
            cache(self._is_like),
            self._store.folder / UPLOADS,
        )

        def plan() -> list[Step]:
            return diff(disk, self._store.sources.known(), partial(is_outdated, self._settings))

        with self._store.reading():
            revision, steps = self._store.revision(), plan()
        if not steps:
            return {}
        with self._store.writing():
            ids = apply(self._store, steps := steps if self._store.revision() == revision else plan())
            puts = [step for step in steps if isinstance(step, Put) and step.must_read]
            sources = {
                source.id: source
                for source in self._store.sources.some(ids[put.version.item.path] for put in puts)
            }
        for step in steps:
            self._note(step)
        return {sources[ids[put.version.item.path]]: put.version for put in puts}

    def _is_like(self, known: Known, version: Version) -> bool:
        if version.item.needs_hearing:
            return same_length(known.source.length, version.length)
        if Kind.DOMAIN in (known.source.kind, version.item.kind):
            return known.source.kind is version.item.kind
        with suppress(SourceError):
            new = Gist.read(version.item.content, version.item.kind)
            return Gist.stored(self._store, known.source).is_like(new)
        return False

    def _note(self, step: Step) -> None:
        match step:
            case Put(_, version, _, str(reason)):
                self._results.hidden[version.item.path] = reason
            case Merge(source, into) if source.state is not State.AWAY:
                self._removed.append(source)
                if source.published:
                    self._results.hidden[into] = f"only {source.path.name}, now a part of it, was published"
            case Leave(source, path, keeps_answering) if source.state is not State.AWAY:
                waits = keeps_answering or source.is_curated
                left = replace(source, path=path, state=State.READY if keeps_answering else State.AWAY)
                (self._missing if waits else self._removed).append(left)
                if source.published:
                    self._results.hidden[path] = "another file has taken its place"

    def _note_unread(self, found: Discovery) -> None:
        def is_still_unread(path: Path) -> bool:  # One in an archive has that file among its folders.
            is_there = os.path.exists(path) or any(map(os.path.isfile, path.parents))
            return is_there and not any(map(path.is_relative_to, found.folders))

        earlier = filter(is_still_unread, map(Path, self._store.overview.unread()))
        self._store.overview.put_unread([*map(str, [*earlier, *found.unread])])

    def _add_tables(self, unread: Unread) -> None:
        for source in sorted(unread, key=lambda source: source.kind is Kind.DOMAIN):  # Those speak of tables.
            encoding = self._encoding(source, unread[source])
            try:
                if source.kind is Kind.TABLE:
                    self._results.keep_rows(
                        source, unread[source], read_sheets(source.path, encoding), encoding
                    )
                else:
                    self._results.keep_domain(source, unread[source], encoding)
            except SourceError as error:
                self._results.fail(source, error, unread[source])

    def _read(self, unread: Unread) -> list[Item]:
        """Add the files that need no recogniser, and return the recordings whose captions are useless."""
        uncaptioned = []
        # In rounds, so that a file's language does not depend on which others were finished before it.
        firsts, copies = _firsts_and_copies(unread)
        spoken = [source for source in firsts if source.kind not in (Kind.TEXT, Kind.SLIDES)]
        written = [source for source in firsts if source.kind in (Kind.TEXT, Kind.SLIDES)]
        for sources in (spoken, written, copies) if unread else ():
            usual = None if sources is spoken else self._usual_language()
            jobs = (
                ReadJob(s, self._held(s, unread[s].digest), unread[s], usual, self._encoding(s, unread[s]))
                for s in sources
            )
            for job, outcome in self._run(jobs, len(sources)):
                item = job.version.item
                if isinstance(outcome, Prepared) and outcome.language:
                    self._results.keep_words(job.source, job.version, outcome, encoding=job.encoding)
                elif isinstance(outcome, Prepared):
                    written.append(job.source)
                elif item.captions and not isinstance(outcome, WorkerError) and not job.is_read_again:
                    self._results.warnings[item.path] = (
                        f"{item.captions.name} {outcome.cause}; it was not used"
                    )
                    uncaptioned.append(replace(item, captions=None))
                else:
                    self._results.fail(job.source, outcome, job.version)
        return uncaptioned

    def _changed_screens(self, versions: Sequence[Version]) -> Unread:
        """The videos whose screens have not been read as they are now. An old video's words are deleted."""
        sources, unread = self._store.sources, Unread()
        screens, can_read = sources.screens(), self._settings.slides and video.available()
        at = {source.path: source for source in sources.all() if source.state is not State.AWAY}
        for version in versions:
            source, item = at.get(version.item.path), version.item
            if item.kind is not Kind.RECORDING or not source or not (can_read or source.id in screens):
                continue
            screen = screens.get(source.id)
            stamp, digest = (screen.stamp, screen.digest) if screen else (None, None)
            with suppress(SourceError):  # The captions serve without it, and the next `add` tries again.
                film = replace(item, path=item.screen or item.path, captions=None)
                now = version if film == item else inspect(film, stamp, digest, version.length)
                if now.digest != digest and can_read:
                    unread[source] = now
                if screen and now.digest != digest:
                    self._store.delete(screen.id)
                    self._indexer.refresh(source.id)
                elif screen and now.stamp != stamp:
                    sources.update(screen.id, stamp=now.stamp)
        return unread

    def _read_screens(self, unread: Unread) -> None:
        sources, usual, left = self._store.sources, self._usual_language(), []
        for source, version in unread.items():
            if sources.screen_of(source.id):  # Another `add` has read it.
                continue
            if twin := next(iter(sources.holding(version.digest, on_screen=True)), None):
                self._results.keep_screen(source, version, self._copy_of(twin))
            else:
                left.append(source)
        jobs = (ScreenJob(source, self._indexer.held(source), unread[source], usual) for source in left)
        for job, outcome in self._run(jobs, len(left)):
            if isinstance(outcome, WorkerError):
                self._results.fail(
                    None, SourceError(outcome.path, f"its slides were not read: {outcome.cause}")
                )
            else:
                self._results.keep_screen(job.source, job.version, outcome)

    def _hear(self, unheard: Unread) -> None:
        settings, usual = self._settings, self._usual_language()
        journal = StoredJournal(self._store.checkpoints)
        # Whatever could change a window's words: a checkpoint made under anything else is not used.
        recipe = f"{installed_version('quoth')} {chosen(settings.model)} {settings.exact} {settings.language}"

        def is_done(source: Source) -> bool:  # Another `add` may have heard it, or found its captions.
            now = self._store.sources.get(source.id)
            is_anew = (
                now
                and now.state is State.READY
                and (source.state is not State.READY or now.edition != source.edition)
            )
            return not now or now.state is State.AWAY or bool(is_anew and not settings.rehear(now))

        def jobs(sources: Iterable[Source]) -> Iterator[HearJob]:
            for lexicon, recordings in Vocabulary(self._store, self._tables).for_recordings(sources):
                for source in recordings:
                    journal.open(source, f"{unheard[source].digest} {recipe} {lexicon.digest}")
                    held = self._indexer.held(source)._replace(sentences=(), vectors=None)  # Of no use.
                    yield HearJob(source, held, unheard[source], usual, lexicon)

        pending = [s for s in unheard if not is_done(s) and not self._share_heard(s, unheard[s])]
        with closing(self._run(jobs(pending), len(pending), journal)) as outcomes:
            for job, outcome in outcomes:
                if is_done(job.source):
                    continue
                if isinstance(outcome, SourceError):
                    self._results.fail(job.source, outcome, job.version)
                else:
                    model = settings.recogniser(outcome.language)
                    self._results.keep_words(job.source, job.version, outcome, model=model)

    def _share_heard(self, source: Source, version: Version) -> bool:
        """Give a recording the words that were heard in the same file elsewhere, if there are any."""
        for twin in self._store.sources.holding(version.digest):
            if twin.model and twin.language and not self._settings.rehear(twin):
                self._results.keep_words(source, version, self._copy_of(twin), model=twin.model)
                return True
        return False

    def _in_turn(self, lock_name: str, work: Callable[[Unread], None], unread: Unread) -> None:
        if unread:
            with turn(self._store.folder / lock_name):
                for sources in filter(None, _firsts_and_copies(unread)):
                    work({source: unread[source] for source in sources})

    def _embed(self) -> None:
        """Give every source, added now or not, the vectors of today's embedders in place of older ones."""
        corpus, backfill = self._store.sources.corpus().with_words(), Backfill(self._store)
        current = {model_set.embedder_id for model_set in MODEL_SETS.values()}
        outdated = self._store.vectors.of_others(current)
        wanted = [(model_set_for(each), corpus.by_language(each)[0]) for each in corpus.languages()]
        for model_set in MODEL_SETS.values():
            had = [source_id for source_id, embedder_id in outdated if is_heir(model_set, embedder_id)]
            wanted.append((model_set, corpus.among(had)))
        if self._settings.multilingual or (
            len(corpus.languages()) > 1 and not backfill.is_too_long(corpus, MULTILINGUAL)
        ):
            wanted.append((MULTILINGUAL, corpus))
        for model_set, sources in wanted:
            lacking = backfill.lacking(sources, model_set)
            jobs = (EmbedJob(source, self._held(source, source.digest), model_set) for source in lacking)
            for job, outcome in self._run(jobs, len(lacking)):
                vectors = outcome.vectors if isinstance(outcome, Prepared) else None
                Indexer(self._store, vectors).embed(job.source, job.model_set)
        if outdated:
            self._store.vectors.drop_others(current)

    def _held(self, source: Source, digest: str | None) -> Held:
        """With the vectors of another source of this content, so that a copy is not embedded again."""
        held, twins = self._indexer.held(source), self._store.sources.holding(digest)
        twin = next((each for each in twins if each.id != source.id), None)
        return held._replace(vectors=self._indexer.vectors(twin.id) | (held.vectors or {})) if twin else held

    def _copy_of(self, twin: Source) -> Prepared:
        """What the library has of the same content elsewhere, as it was before any correction."""
        with self._store.reading():
            sentences, vectors = self._store.words.original(twin.id), self._indexer.vectors(twin.id)
            warnings = self._store.sources.own_warnings(twin.id)
        return Prepared(
            Transcript(words_of(sentences), twin.language, twin.duration, warnings),
            twin.language,
            sentences,
            vectors,
        )

    def _encoding(self, source: Source, version: Version) -> str | None:
        given = self._settings.encoding or source.encoding
        if given or source.digest != version.digest:
            return given
        return encoding_of(version.item.content, Gist.stored(self._store, source).text)

    def _usual_language(self) -> str:
        return self._store.overview.spoken_language() or "en"


def _firsts_and_copies(unread: Unread) -> tuple[list[Source], list[Source]]:
    """One source of each content, and the others, which can share its work once that is done."""
    firsts = {version.digest: source for source, version in reversed(unread.items())}
    return [s for s in unread if firsts[unread[s].digest] is s], [
        s for s in unread if firsts[unread[s].digest] is not s
    ]


def _exists(path: Path) -> bool:
    """A file behind a folder that cannot be read has not gone."""
    with suppress(OSError):
        return path.exists()
    return True
