"""Storing what the jobs of one `add` give. A source's content and its publishing change together."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from quoth.errors import SourceError
from quoth.ingest.diff import same_length
from quoth.ingest.inspecting import Version
from quoth.ingest.jobs import Outcome, Prepared, WorkerError, kind_of, reader_of
from quoth.lectures.index import anchoring
from quoth.lectures.index.indexer import Indexed, Indexer
from quoth.lectures.index.revising import Revised
from quoth.publishing.likeness import Gist, why_hidden_again
from quoth.store import Store
from quoth.store.sources import place_of
from quoth.tables.catalogue import Tables
from quoth.tables.tag.meaning import prepare
from quoth.types.sheet import Workbook
from quoth.types.source import Source, State
from quoth.types.transcript import Transcript

MAX_CLASHES_NAMED = 5


class Results:
    """It keeps count for the report. A source that was removed while its job ran is left removed."""

    def __init__(self, store: Store, tables: Tables) -> None:
        self._store, self._tables = store, tables
        self.added, self.slides_read, self.failed = set[int](), set[int](), list[SourceError]()
        self.hidden: dict[Path, str] = {}
        """Why the source at each of these places is no longer published."""
        self.warnings: dict[Path, str] = {}
        """To store with the source at each of these places, beside those of its reader."""

    def keep_words(
        self,
        source: Source,
        version: Version,
        prepared: Prepared,
        *,
        model: str | None = None,
        encoding: str | None = None,
    ) -> None:
        """Words that were read, or that `model` heard, with the source's corrections laid over them."""
        transcript, indexer = prepared.transcript, Indexer(self._store, prepared.vectors)
        words = transcript.words
        if prepared.workbook.sheets:
            prepare(load=False)

        def plan() -> tuple[Source, Indexed, list[anchoring.Clash]] | None:
            if not (now := self._present(source)):
                return None
            edits, clashes = anchoring.placed(
                self._store.corrections.edits(now.id),
                words,
                same_file=now.digest == version.digest,
                was_heard=bool(now.model),
                is_heard=bool(model),
            )
            revised = Revised(prepared.sentences, edits)
            return now, indexer.index(replace(now, language=prepared.language), revised), clashes

        with self._store.writing_after(plan) as planned:
            if not planned:
                return
            now, indexed, clashes = planned
            # Captions and heard words may differ widely, and still be of the recording that was published.
            is_same_sound = bool(now.model) != bool(model) and same_length(now.length, version.length)
            with self._reviewed(now, version, compare=not is_same_sound):
                indexer.store(indexed)
                self._put_sheets(now.id, prepared.workbook)
            warnings = [*transcript.warnings, *map(_explained, clashes[:MAX_CLASHES_NAMED])]
            duration = transcript.duration or (words[-1].end if words else None)
            facts = {
                "language": prepared.language,
                "duration": duration,
                "kind": kind_of(version.item, transcript),
            }
            self._finish(now, version, warnings, model=model, encoding=encoding, **facts)

    def keep_rows(self, source: Source, version: Version, workbook: Workbook, encoding: str | None) -> None:
        prepare(load=False)  # Downloaded now if need be, so that no question waits for it.
        with self._store.writing():
            if now := self._present(source):
                with self._reviewed(now, version):
                    self._store.empty(now.id)
                    self._put_sheets(now.id, workbook)
                self._store.sources.new_edition(now.id)
                self._finish(now, version, workbook.warnings, encoding=encoding)

    def keep_domain(self, source: Source, version: Version, encoding: str | None) -> None:
        # Others must not wait while it is fitted, so what is stored is of no known content meanwhile.
        self._store.sources.update(source.id, reader=None)
        if self._present(source):
            warnings = self._tables.add(source.id, source.path, encoding)
            self._finish(source, version, warnings, encoding=encoding)

    def keep_screen(self, recording: Source, version: Version, shown: Outcome) -> None:
        if isinstance(shown, SourceError):
            warning = f"Its picture was not read: {shown.cause}"
            shown = Prepared(Transcript((), warnings=(warning,)), None, [], {})
        language, indexer = shown.language if shown.sentences else None, Indexer(self._store, shown.vectors)
        # It has no id until it is stored, together with its words.
        indexed = indexer.index(replace(recording, id=0, language=language), Revised(shown.sentences))
        with self._store.writing():
            if not self._present(recording):
                return
            screen_id = self._store.sources.insert_screen(recording.id)
            indexer.store(replace(indexed, source_id=screen_id))
            self._ready(screen_id, version, language=language, warnings=shown.transcript.warnings)
        if shown.sentences:
            indexer.refresh(recording.id)  # Spoken passages end where the slides change.
            self.slides_read.add(recording.id)

    def fail(self, source: Source | None, error: SourceError, version: Version | None = None) -> None:
        """Words that the library has of this very `version` stay, as they are better than none."""
        if version and (item := version.item).archive:  # Its owner has never heard of the unpacked copy.
            place = Path(place_of(item.path, item.name, item.archive)).with_name(error.path.name)
            error = type(error)(place, error.cause)
        self.failed.append(error)
        if not source or not (now := self._present(source)):
            return
        is_held = version and now.digest == version.digest and now.kind.has_words
        if now.state is not State.READY or not version or not is_held:
            self._store.sources.update(now.id, state=State.FAILED, error=error.cause)
        elif not isinstance(error, WorkerError):
            warning = f"Its earlier words are kept, as it could not be read again: {error.cause}"
            warnings = dict.fromkeys([*self._store.sources.own_warnings(now.id), warning])
            self._store.sources.update(now.id, reader=reader_of(version.item), warnings=list(warnings))

    def sweep(self, source_id: int) -> None:
        """Delete a source that is away with nothing to wait for."""
        with self._store.writing():
            now, is_cited = self._store.sources.get(source_id), self._store.sources.is_cited(source_id)
            if now and now.state is State.AWAY and not (now.is_curated or is_cited):
                self._store.delete(source_id)

    def _present(self, source: Source) -> Source | None:
        now = self._store.sources.get(source.id)
        return now if now and now.state is not State.AWAY else None

    @contextmanager
    def _reviewed(self, source: Source, version: Version, *, compare: bool = True) -> Iterator[None]:
        """Around the storing of new content: if it is something else than was published, it is hidden."""
        old = (
            Gist.stored(self._store, source) if source.published and source.digest != version.digest else None
        )
        yield
        if old and (
            reason := why_hidden_again(
                old, Gist.stored(self._store, source), source.path.name, compare=compare
            )
        ):
            self._store.sources.update(source.id, published=False)
            self.hidden[source.path] = reason

    def _put_sheets(self, source_id: int, workbook: Workbook) -> None:
        if workbook.sheets:
            self._tables.put(source_id, workbook)
        else:
            self._tables.remove(source_id)

    def _finish(self, source: Source, version: Version, warnings: Sequence[str], **facts: object) -> None:
        warnings = [*filter(None, [self.warnings.get(source.path)]), *warnings]
        length = source.length if version.length is None else version.length
        self._ready(source.id, version, warnings=warnings, length=length, **facts)
        self._store.checkpoints.clear(source.id)
        self.added.add(source.id)

    def _ready(self, source_id: int, version: Version, **facts: object) -> None:
        facts |= {"state": State.READY, "error": None, "stamp": version.stamp, "digest": version.digest}
        self._store.sources.update(source_id, reader=reader_of(version.item), **facts)


def _explained(clash: anchoring.Clash) -> str:
    return f'The file now says "{clash.found}" where a correction said "{clash.edit.text}". The file holds.'
