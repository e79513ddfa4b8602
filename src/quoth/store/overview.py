"""What adding needs to know of a whole library, without listing its sources or reading their words."""

import json
from collections.abc import Collection, Iterator
from typing import NamedTuple

from quoth.store.database import Database
from quoth.store.sources import beside
from quoth.types.sheet import Cell
from quoth.types.source import Kind


class Writing(NamedTuple):
    """Something that people wrote or checked: notes, slides, a table, or a source's corrections."""

    source_id: int
    kind: Kind | None
    """None for corrections."""
    words: int
    path: str
    beside: str
    """Where the file is if it was moved together with the library."""


_WRITINGS = """
WITH usable AS (
    SELECT own.id, own.kind, file.path, file.relative_path, own.state = 'ready'
        AND (own.kind IN ('slides', 'table') OR own.kind = 'text' AND own.duration IS NULL) AS is_written
    FROM sources AS own JOIN sources AS file ON file.id = coalesce(own.shown_in, own.id)
    WHERE file.state IN ('ready', 'pending')
)
SELECT id, kind, coalesce((
    SELECT first_word + 1 + length(text) - length(replace(text, ' ', '')) FROM sentences
    WHERE source_id = usable.id ORDER BY first_word DESC LIMIT 1
), 0), path, relative_path FROM usable WHERE is_written
UNION ALL
SELECT id, NULL, sum(1 + length(text) - length(replace(text, ' ', ''))), usable.path, relative_path
FROM edits JOIN usable ON id = source_id GROUP BY id
"""


class Overview:
    """Facts about all the sources at once."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def writings(self) -> list[Writing]:
        """A recording lends its slides and corrections even while it waits to be heard."""
        folder = self._database.folder
        return [
            Writing(source_id, kind and Kind(kind), words, path, beside(folder, path, near))
            for source_id, kind, words, path, near in self._database.query(_WRITINGS)
        ]

    def recording_paths(self) -> list[str]:
        return [path for (path,) in self._database.query("SELECT path FROM sources WHERE kind = 'recording'")]

    def spoken_language(self) -> str | None:
        """That of most recordings, captions and other text with times."""
        rows = self._database.query(
            """SELECT language FROM sources
            WHERE language IS NOT NULL AND state != 'away'
            AND kind != 'slides' AND (kind != 'text' OR duration IS NOT NULL)
            GROUP BY language ORDER BY count(*) DESC, language LIMIT 1"""
        )
        return rows[0][0] if rows else None

    def sheets(self, source_id: int, max_rows: int) -> Iterator[tuple[list[str], list[tuple[Cell, ...]]]]:
        """The headers and the first rows of each of a source's sheets."""
        for key, columns in self._database.query(
            "SELECT id, columns FROM sheets WHERE source_id = ?", (source_id,)
        ):
            headers = [each["column"]["name"] for each in json.loads(columns)]
            yield headers, self._database.query(f"SELECT * FROM sheet_{key} LIMIT ?", (max_rows,))

    def unread(self) -> list[str]:
        """The paths of the teaching files that `add` passed over."""
        sql = "SELECT path FROM unread"
        return self._database.remembered("unread", lambda: [path for (path,) in self._database.query(sql)])

    def put_unread(self, paths: Collection[str]) -> None:
        if set(paths) != set(self.unread()):
            with self._database.writing() as connection:
                connection.execute("DELETE FROM unread")
                connection.executemany("REPLACE INTO unread VALUES (?)", zip(paths, strict=True))
