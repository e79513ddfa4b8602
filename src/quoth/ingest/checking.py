"""Verifying a library, and making again whatever is derived and wrong."""

import struct
from itertools import accumulate

import numpy as np

from quoth import progress
from quoth.errors import LibraryError
from quoth.language.terms import terms
from quoth.lectures import sharding
from quoth.lectures.indexing import Indexer
from quoth.lectures.revising import Revised
from quoth.lectures.suites import suite_for
from quoth.models import cache
from quoth.source import CheckReport, Kind, Source, State
from quoth.store import integrity
from quoth.store.database import Database
from quoth.store.passages import PassageStore
from quoth.store.shards import ShardStore
from quoth.store.sources import SourceStore
from quoth.store.vectors import VectorStore
from quoth.store.words import WordStore

LENGTH_TOLERANCE = 0.01
"""A stored vector has length 1, to within its rounding."""
_UNREADABLE = (ValueError, IndexError, TypeError, struct.error)


class Checking:
    def __init__(self, database: Database, sources: SourceStore) -> None:
        self._database, self._sources = database, sources
        self._passages = PassageStore(database)
        self._repaired: list[str] = []
        self._problems: list[str] = []

    def run(self, models: bool) -> CheckReport:
        for name in cache.purge() if models else ():
            self._repaired.append(f"The cached model {name} was damaged, and is built again.")
        if self._file_is_sound():
            for source_id in integrity.stray_sources(self._database):
                self._passages.replace(source_id, (), ())
                self._repaired.append("Passages of a removed source were taken out of the index.")
            sources = self._sources.some(self._sources.corpus().ids)
            track = progress.tracker("checking", self._database.folder.name)
            for done, source in enumerate(sources):
                track(done, len(sources))
                self._check(source)
            track(len(sources), len(sources))
            self._check_shards()
            self._problems += filter(None, map(_problem, self._sources.all()))
        return CheckReport(tuple(self._repaired), tuple(self._problems))

    def _file_is_sound(self) -> bool:
        database = self._database
        try:
            if not integrity.terms_are_whole(database):
                integrity.empty_terms(database)
                self._repaired.append("The index of words was damaged, and is built again.")
            if integrity.file_faults(database):
                integrity.rebuild_indexes(database)
                if not integrity.file_faults(database):
                    self._repaired.append("SQLite's indexes were damaged, and were built again.")
            faults = integrity.file_faults(database)
        except LibraryError as error:
            faults = [str(error.__cause__)]
        if faults:
            self._problems.append(
                f"{database.path} is damaged ({' '.join(faults[0].split())}). Restore it from a backup, "
                "or keep what `quoth export` still gives and add the course to a new library."
            )
        return not faults

    def _check(self, source: Source) -> None:
        if source.state is not State.READY:
            return
        name = f"the screen of {source.name}" if source.shown_in else source.name
        with self._database.reading():
            revised = self._readable(source) if source.kind.has_words else None
            is_whole = revised is not None if source.kind.has_words else self._has_rows(source)
            is_indexed = revised is None or self._is_indexed(source, revised)
        if not is_whole:
            with self._database.writing():
                integrity.drop_content(self._database, source.id)
                self._passages.replace(source.id, (), ())
                self._sources.update(source.id, state=State.PENDING, stamp=None, digest=None, language=None)
            self._repaired.append(
                f"What was stored of {name} was damaged; the next `quoth add` reads it again."
            )
        elif not is_indexed:
            Indexer(self._database).refresh(source.id, anew=True)
            self._repaired.append(f"The index of {name} was built again.")

    def _check_shards(self) -> None:
        shards = ShardStore(self._database)
        for shard in shards.all():
            if not shards.content(shard):
                shards.drop(shard)
                self._repaired.append(
                    f"The index file {shard.file} was damaged or gone, and was built again."
                )
        sharding.update(self._database)

    def _has_rows(self, source: Source) -> bool:
        return source.kind is not Kind.TABLE or integrity.has_all_rows(self._database, source.id)

    def _readable(self, source: Source) -> Revised | None:
        try:
            revised = Indexer(self._database).revised(source.id)
        except _UNREADABLE:
            return None
        ends = [0, *accumulate(len(sentence.words) for sentence in revised.original)]
        indexed_end = max((span.stop for span in self._passages.spans(source.id)), default=0)
        has_no_gap = [sentence.first_word for sentence in revised.original] == ends[:-1]
        return revised if has_no_gap and indexed_end <= len(revised.words) else None

    def _is_indexed(self, source: Source, revised: Revised) -> bool:
        spans, texts = Indexer(self._database).cut(source, revised)
        try:
            stored = WordStore(self._database).sentences(source.id)
            matrices = VectorStore(self._database).of_source(source.id)
        except _UNREADABLE:
            return False
        return (
            stored == revised.sentences
            and self._passages.spans(source.id) == spans
            and self._passages.terms(source.id) == [" ".join(terms(t, source.language or "")) for t in texts]
            and (not texts or suite_for(source.language).space in matrices)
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
    if source.is_missing:
        return (
            f"{source.name} is no longer at {source.path}. Its words are kept; add it from where it is now."
        )
    return None
