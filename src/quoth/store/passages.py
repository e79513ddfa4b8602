"""Passages, and their terms in FTS5."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from quoth.store.database import Database

POSITION_BITS = 24
"""A passage's id is its source's id followed by this many bits, so a source is one range of ids."""
_ROWS_AT_ONCE = 128
"""Reading this many costs about as much as seeking a term again in a large library."""

_Ids = TypeVar("_Ids", int, NDArray[np.int64])
SourceIds = NDArray[np.int64]
"""Ascending."""


class Passage(NamedTuple):
    source_id: int
    first_word: int
    end_word: int


def first_id(source_id: int) -> int:
    return source_id << POSITION_BITS


def owner_of(passage_id: _Ids) -> _Ids:
    return passage_id >> POSITION_BITS


def _any_of(terms: Iterable[str]) -> str:
    """Quoted, a term is never FTS5 syntax."""
    return " OR ".join('"{}"'.format(term.replace('"', '""')) for term in terms)


class PassageStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def replace(self, source_id: int, spans: Sequence[range], terms: Sequence[Sequence[str]]) -> None:
        """Index a source's passages, each a range of words. Its vectors go."""
        first, end = first_id(source_id), first_id(source_id + 1)
        with self._database.writing() as connection:
            connection.execute("DELETE FROM passages WHERE id >= ? AND id < ?", (first, end))
            connection.execute("DELETE FROM passage_terms WHERE rowid >= ? AND rowid < ?", (first, end))
            connection.execute("DELETE FROM vectors WHERE source_id = ?", (source_id,))
            connection.executemany(
                "INSERT INTO passages VALUES (?, ?, ?)",
                ((passage, span.start, span.stop) for passage, span in enumerate(spans, first)),
            )
            connection.executemany(
                "INSERT INTO passage_terms (rowid, terms) VALUES (?, ?)",
                enumerate(map(" ".join, terms), first),
            )

    def spans(self, source_id: int) -> list[range]:
        sql = "SELECT first_word, end_word FROM passages WHERE id >= ? AND id < ? ORDER BY id"
        rows = self._database.query(sql, (first_id(source_id), first_id(source_id + 1)))
        return [range(*row) for row in rows]

    def terms(self, source_id: int) -> list[str]:
        """Each passage's, with a space between each two."""
        sql = "SELECT terms FROM passage_terms WHERE rowid >= ? AND rowid < ? ORDER BY rowid"
        rows = self._database.query(sql, (first_id(source_id), first_id(source_id + 1)))
        return [terms for (terms,) in rows]

    def get(self, passage_ids: Sequence[int]) -> list[Passage]:
        rows = self._database.query(
            f"""SELECT passages.id >> {POSITION_BITS}, first_word, end_word FROM json_each(?) AS wanted
            JOIN passages ON passages.id = wanted.value ORDER BY wanted.key""",
            (json.dumps(list(passage_ids)),),
        )
        return [Passage(*row) for row in rows]

    def containing(self, term: str, source_ids: SourceIds, limit: int) -> list[int]:
        """The ids of the first passages of these sources that have the term, or terms in a row."""
        sql = "SELECT rowid FROM passage_terms(?) WHERE rowid >= ? ORDER BY rowid LIMIT ?"
        kept: list[int] = []
        start, at_once = 0, min(limit, _ROWS_AT_ONCE)
        # It leaps both over the sources that lack the term and over the matches in other sources.
        while len(kept) < limit and len(left := source_ids[source_ids.searchsorted(owner_of(start)) :]):
            start = max(start, first_id(int(left[0])))
            found = np.array(self._database.query(sql, (_any_of([term]), start, at_once)), np.int64).ravel()
            owners = owner_of(found)
            kept += found[left.take(left.searchsorted(owners), mode="clip") == owners].tolist()
            if len(found) < at_once:
                break
            start, at_once = int(found[-1]) + 1, _ROWS_AT_ONCE
        return kept[:limit]

    def terms_around(self, terms: Collection[str], source_ids: SourceIds) -> list[tuple[int, str]]:
        """The id and all the terms of each passage of these sources that has one of `terms`."""
        sql = (
            "SELECT rowid, terms FROM passage_terms WHERE passage_terms MATCH ? AND rowid >= ? AND rowid < ?"
        )
        runs = np.split(source_ids, np.flatnonzero(np.diff(source_ids) > 1) + 1) if terms else []
        return [
            row
            for run in runs
            for row in self._database.query(
                sql, (_any_of(terms), first_id(int(run[0])), first_id(int(run[-1]) + 1))
            )
        ]
