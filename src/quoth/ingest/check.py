"""Verifying a library, and making again whatever is derived and wrong."""

import struct
from itertools import accumulate

import numpy as np

from quoth import progress
from quoth.errors import LibraryError
from quoth.language.terms import terms
from quoth.lectures.index.indexer import Indexer
from quoth.lectures.index.revising import Revised
from quoth.lectures.model_sets import model_set_for
from quoth.models import cache
from quoth.store import Store, integrity
from quoth.types.source import CheckReport, Kind, Source, State

LENGTH_TOLERANCE = 0.01
"""A stored vector has length 1, to within its rounding."""
_UNREADABLE = (ValueError, IndexError, TypeError, struct.error)


class Checking:
    """One `check`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._repaired: list[str] = []
        self._problems: list[str] = []

    def run(self, models: bool) -> CheckReport:
        self._store.require_writable()
        for name in cache.purge() if models else ():
            self._repaired.append(f"The cached model {name} was damaged, and is built again.")
        if self._file_is_sound():
            for source_id in integrity.stray_sources(self._store):
                self._store.passages.replace(source_id, (), ())
                self._repaired.append("Passages of a removed source were taken out of the index.")
            sources = self._store.sources.some(self._store.sources.corpus().ids)
            track = progress.tracker("checking", self._store.folder.name)
            for done, source in enumerate(sources):
                track(done, len(sources))
                self._check(source)
            track(len(sources), len(sources))
            self._check_shards()
            self._problems += filter(None, map(_problem, self._store.sources.all()))
        return CheckReport(tuple(self._repaired), tuple(self._problems))

    def _file_is_sound(self) -> bool:
        store = self._store
        try:
            if not integrity.terms_are_whole(store):
                integrity.empty_terms(store)
                self._repaired.append("The index of words was damaged, and is built again.")
            if integrity.file_faults(store):
                integrity.rebuild_indexes(store)
                if not integrity.file_faults(store):
                    self._repaired.append("SQLite's indexes were damaged, and were built again.")
            faults = integrity.file_faults(store)
        except LibraryError as error:
            faults = [str(error.__cause__)]
        if faults:
            self._problems.append(
                f"{store.path} is damaged ({' '.join(faults[0].split())}). Restore it from a backup, "
                "or keep what `quoth export` still gives and add the course to a new library."
            )
        return not faults

    def _check(self, source: Source) -> None:
        if source.state is not State.READY or not self._store.sources.get(source.id):
            return
        name = f"the screen of {source.name}" if source.shown_in else source.name
        with self._store.reading():
            revised = self._readable(source) if source.kind.has_words else None
            is_whole = revised is not None if source.kind.has_words else self._has_rows(source)
            is_indexed = revised is None or self._is_indexed(source, revised)
        if not is_whole and source.shown_in:
            self._store.delete(source.id)
        if not is_whole:
            with self._store.writing():
                self._store.empty(source.id)
                self._store.sources.update(source.id, state=State.PENDING, stamp=None, awaited=(None, None))
            self._repaired.append(
                f"What was stored of {name} was damaged; the next `quoth add` reads it again."
            )
        elif not is_indexed:
            Indexer(self._store).refresh(source.id, anew=True)
            self._repaired.append(f"The index of {name} was built again.")

    def _check_shards(self) -> None:
        shards = self._store.shards
        for shard in shards.all():
            if not shards.content(shard):
                shards.drop(shard)
                self._repaired.append(
                    f"The index file {shard.file} was damaged or gone, and was built again."
                )

    def _has_rows(self, source: Source) -> bool:
        return source.kind is not Kind.TABLE or integrity.has_all_rows(self._store, source.id)

    def _readable(self, source: Source) -> Revised | None:
        try:
            revised = Indexer(self._store).revised(source.id)
        except _UNREADABLE:
            return None
        ends = [0, *accumulate(len(sentence.words) for sentence in revised.original)]
        indexed_end = max((span.stop for span in self._store.passages.spans(source.id)), default=0)
        has_no_gap = [sentence.first_word for sentence in revised.original] == ends[:-1]
        return revised if has_no_gap and indexed_end <= len(revised.words) else None

    def _is_indexed(self, source: Source, revised: Revised) -> bool:
        spans, texts = Indexer(self._store).cut(source, revised)
        try:
            stored = self._store.words.sentences(source.id)
            matrices = self._store.vectors.of_source(source.id)
        except _UNREADABLE:
            return False
        return (
            stored == revised.sentences
            and self._store.passages.spans(source.id) == spans
            and self._store.passages.terms(source.id)
            == [" ".join(terms(t, source.language or "")) for t in texts]
            and (not texts or model_set_for(source.language).embedder_id in matrices)
            and all(
                len(matrix) == len(texts) and np.allclose(np.linalg.norm(matrix, axis=1), 1, LENGTH_TOLERANCE)
                for matrix in matrices.values()
            )
        )


def _problem(source: Source) -> str | None:
    if source.state is State.FAILED:
        return f"{source.name} failed: {source.error}"
    if source.state is State.PENDING:
        return f"{source.name} is not finished: add it again to go on."
    if source.is_missing and source.state is State.READY:
        return (
            f"{source.name} is no longer at {source.path}. Its words are kept; add it from where it is now."
        )
    return None
