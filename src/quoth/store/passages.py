"""The search index: passages, their terms in FTS5, and their vectors."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quoth.store.database import Database

POSITION_BITS = 24
"""A passage's id is its source's id followed by this many bits, so a source is one range of ids."""


class Passage(NamedTuple):
    source_id: int
    first_word: int
    end_word: int


def first_id(source_id: int) -> int:
    return source_id << POSITION_BITS


def _passage(row: tuple[int, int, int]) -> Passage:
    return Passage(row[0] >> POSITION_BITS, *row[1:])


def _matrix(rows: int, stored: bytes) -> NDArray[np.float32]:
    return np.frombuffer(stored, "<f2").reshape(rows, -1).astype(np.float32)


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

    def put_vectors(self, source_id: int, model: str, matrix: NDArray[np.float32]) -> None:
        with self._database.writing() as connection:
            connection.execute(
                "REPLACE INTO vectors (source_id, model, passages, matrix) VALUES (?, ?, ?, ?)",
                (source_id, model, len(matrix), matrix.astype("<f2").tobytes()),
            )

    def vector_ids(self, model: str) -> dict[int, int]:
        """For each source that has vectors from this model, the id of their matrix."""
        return dict(self._database.query("SELECT source_id, id FROM vectors WHERE model = ?", (model,)))

    def vectors(self, vector_id: int) -> NDArray[np.float32]:
        (row,) = self._database.query("SELECT passages, matrix FROM vectors WHERE id = ?", (vector_id,))
        return _matrix(*row)

    def source_vectors(self, source_id: int) -> dict[str, NDArray[np.float32]]:
        """By model."""
        sql = "SELECT model, passages, matrix FROM vectors WHERE source_id = ?"
        return {model: _matrix(*rest) for model, *rest in self._database.query(sql, (source_id,))}

    def spans(self, source_id: int) -> list[range]:
        sql = "SELECT first_word, end_word FROM passages WHERE id >= ? AND id < ? ORDER BY id"
        return [
            range(*row) for row in self._database.query(sql, (first_id(source_id), first_id(source_id + 1)))
        ]

    def terms(self, source_id: int) -> list[list[str]]:
        sql = "SELECT terms FROM passage_terms WHERE rowid >= ? AND rowid < ? ORDER BY rowid"
        rows = self._database.query(sql, (first_id(source_id), first_id(source_id + 1)))
        return [terms.split() for (terms,) in rows]

    def get(self, passage_ids: Sequence[int]) -> list[Passage]:
        rows = self._database.query(
            """SELECT passages.id, first_word, end_word FROM json_each(?) AS wanted
            JOIN passages ON passages.id = wanted.value ORDER BY wanted.key""",
            (json.dumps(list(passage_ids)),),
        )
        return [_passage(row) for row in rows]

    def bm25(self, terms: Collection[str]) -> list[tuple[int, float]]:
        """The id and score of every passage that has one of the terms."""
        if not terms:
            return []
        return self._database.query(
            "SELECT rowid, -rank FROM passage_terms WHERE passage_terms MATCH ?", (_any_of(terms),)
        )

    def containing(self, term: str, source_ids: Collection[int], limit: int = -1) -> list[Passage]:
        rows = self._database.query(
            f"""SELECT id, first_word, end_word FROM passage_terms JOIN passages ON id = passage_terms.rowid
            WHERE passage_terms MATCH ? AND id >> {POSITION_BITS} IN (SELECT value FROM json_each(?))
            ORDER BY passage_terms.rowid LIMIT ?""",
            (_any_of([term]), json.dumps(list(source_ids)), limit),
        )
        return [_passage(row) for row in rows]

    def frequency(self, term: str) -> int:
        """How many passages have the term."""
        rows = self._database.query("SELECT doc FROM vocabulary WHERE term = ?", (term,))
        return rows[0][0] if rows else 0

    def terms_starting(self, letter: str) -> list[str]:
        """Commonest first."""
        rows = self._database.query(
            "SELECT term FROM vocabulary WHERE term >= ? AND term < ? ORDER BY doc DESC",
            (letter, chr(ord(letter) + 1)),
        )
        return [term for (term,) in rows]
