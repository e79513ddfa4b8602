"""People's corrections: the one thing in a library that cannot be made again from the files."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from quoth.store.database import Database
from quoth.types.transcript import Seconds

_EDIT = "correction_id, first_word, end_word, shown, text, anchor"


class Anchor(NamedTuple):
    """What stood at and around an edit's place, by which it is found again in another transcript."""

    before: str
    original: str
    after: str
    position: int
    start: Seconds | None
    end: Seconds | None
    written: str | None = None
    """What a file last said there, while the edit lies on words that were heard instead."""


class Edit(NamedTuple):
    """One place of a correction."""

    correction_id: int
    words: range | None
    """Positions among the source's original words; None while its place is not among them."""
    shown: str
    """What the transcript said there when it was edited."""
    text: str
    anchor: Anchor


def uppermost(edits: Sequence[Edit]) -> list[tuple[range, Edit]]:
    """The edits that no later one overlaps, with their places, in the order of those."""
    taken: set[int] = set()
    showing = []
    for edit in reversed(edits):
        if edit.words and taken.isdisjoint(edit.words):
            taken.update(edit.words)
            showing.append((edit.words, edit))
    return sorted(showing, key=lambda pair: pair[0].start)


def _edit(row: Any) -> Edit:
    correction_id, first, end, shown, text, anchor = row
    return Edit(
        correction_id, None if first is None else range(first, end), shown, text, Anchor(*json.loads(anchor))
    )


def _row(edit: Edit) -> tuple[Any, ...]:
    first, end = (edit.words.start, edit.words.stop) if edit.words else (None, None)
    return edit.correction_id, first, end, edit.shown, edit.text, json.dumps(edit.anchor)


class CorrectionStore:
    """Each correction, and its edits in each source."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self, prefix: str = "") -> dict[int, tuple[str, str]]:
        """The old and new text of each, oldest first, but for any in a source whose name begins otherwise."""
        rows = self._database.query(
            """SELECT id, old, new FROM corrections WHERE id NOT IN (
                SELECT correction_id FROM edits JOIN sources ON sources.id = source_id
                WHERE substr(name, 1, length(?1)) != ?1
            ) ORDER BY id""",
            (prefix,),
        )
        return {correction_id: (old, new) for correction_id, old, new in rows}

    def next_id(self) -> int:
        rows = self._database.query("SELECT seq FROM sqlite_sequence WHERE name = 'corrections'")
        return int(rows[0][0]) + 1 if rows else 1

    def insert(self, correction_id: int, old: str, new: str) -> None:
        with self._database.writing() as connection:
            connection.execute("INSERT INTO corrections VALUES (?, ?, ?)", (correction_id, old, new))

    def delete(self, correction_id: int) -> None:
        with self._database.writing() as connection:
            connection.execute("DELETE FROM corrections WHERE id = ?", (correction_id,))

    def edits(self, source_id: int) -> list[Edit]:
        """Oldest first."""
        sql = f"SELECT {_EDIT} FROM edits WHERE source_id = ? ORDER BY correction_id, rowid"
        return [_edit(row) for row in self._database.query(sql, (source_id,))]

    def corrected_sources(self, correction_id: int | None = None) -> list[int]:
        """Those that one correction changed, or any."""
        sql = "SELECT DISTINCT source_id FROM edits WHERE ifnull(correction_id = ?, 1)"
        return [source_id for (source_id,) in self._database.query(sql, (correction_id,))]

    def put_edits(self, source_id: int, edits: Sequence[Edit]) -> None:
        with self._database.writing() as connection:
            connection.execute("DELETE FROM edits WHERE source_id = ?", (source_id,))
            connection.executemany(
                f"INSERT INTO edits (source_id, {_EDIT}) VALUES (?, ?, ?, ?, ?, ?, ?)",
                ((source_id, *_row(edit)) for edit in edits),
            )

    def unplace(self, source_id: int, new_source_id: int | None = None) -> None:
        """Let a source's edits wait for new words: its own, or those of the source that it joins."""
        sql = "UPDATE edits SET source_id = ?, first_word = NULL, end_word = NULL WHERE source_id = ?"
        with self._database.writing() as connection:
            connection.execute(sql, (new_source_id or source_id, source_id))
