"""The list of sources, and what is known of their files."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from quoth.store.database import Database
from quoth.types.source import Kind, Source, State

if TYPE_CHECKING:
    from quoth.store.corpus import Corpus

_OWN = ("id", "kind", "state", "language", "duration", "warnings", "error", "model", "shown_in")
_FIELDS = {
    **{name: f"own.{name}" for name in _OWN},
    # A screen goes by its recording in these.
    **{name: f"file.{name}" for name in ("name", "path", "relative_path", "url", "published")},
    "screen_warnings": "screen.warnings",
    "corrections": "(SELECT count(*) FROM edits WHERE source_id = own.id)",
    "unplaced": "(SELECT count(*) FROM edits WHERE source_id = own.id AND first_word IS NULL AND text != '')",
}
_COLUMNS = ", ".join(_FIELDS.values())
_FINGERPRINTS = "SELECT id, stamp, digest, iif(state = 'ready', NULL, awaited) FROM sources"


class Fingerprint(NamedTuple):
    stamp: str | None
    """The files' sizes and times, which spare reading them again."""
    digest: str | None
    """Of the content that the stored words or rows came from."""


class Known(NamedTuple):
    """A source, with the fingerprint of its stored content and, as JSON, of the file that it waits for."""

    source: Source
    stamp: str | None = None
    digest: str | None = None
    awaited: str | None = None

    @property
    def latest(self) -> Fingerprint:
        return Fingerprint(*(json.loads(self.awaited) if self.awaited else (self.stamp, self.digest)))


class Named(NamedTuple):
    """As much of a source as choosing it by name needs."""

    id: int
    name: str
    path: str
    published: bool = False


def beside(library_folder: Path, path: str, relative_path: str | None) -> str:
    """Where a file is if it was moved or copied together with the library."""
    return os.path.normpath(f"{library_folder}{os.sep}{relative_path}") if relative_path else path


class SourceStore:
    """The words on a video's screen have a row of their own, which is in no list of sources."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Source]:
        """In the order of their names."""
        return self._database.remembered("sources", lambda: self._select("own.shown_in IS NULL"))

    def some(self, source_ids: Iterable[int]) -> list[Source]:
        """In the order of their names."""
        wanted = json.dumps(list(map(int, source_ids)))
        return self._select("own.id IN (SELECT value FROM json_each(?))", wanted)

    def names(self) -> list[Named]:
        def read() -> list[Named]:
            sql = "SELECT id, name, path, relative_path, published FROM sources WHERE shown_in IS NULL"
            return [
                Named(source_id, name, self._locate(path, relative_path), bool(published))
                for source_id, name, path, relative_path, published in self._database.query(sql)
            ]

        return self._database.remembered("names", read)

    def corpus(self) -> "Corpus":
        from quoth.store.corpus import Corpus

        return self._database.remembered("corpus", lambda: Corpus.of(self._database))

    def screen_of(self, recording_id: int) -> int | None:
        rows = self._database.query("SELECT id FROM sources WHERE shown_in = ?", (recording_id,))
        return rows[0][0] if rows else None

    def get(self, source_id: int) -> Source | None:
        return next(iter(self.some([source_id])), None)

    def at(self, path: Path) -> Source | None:
        found = self._select("own.path = ?1 OR own.relative_path = ?2", str(path), self._relative(path))
        return next((source for source in found if source.path == path), None)

    def known(self) -> list[Known]:
        with self._database.reading():
            rows = {row[0]: row[1:] for row in self._database.query(_FINGERPRINTS)}
            return [Known(source, *rows[source.id]) for source in self.all()]

    def fingerprint(self, source_id: int | None) -> Fingerprint:
        rows = self._database.query("SELECT stamp, digest FROM sources WHERE id = ?", (source_id,))
        return Fingerprint(*rows[0]) if rows else Fingerprint(None, None)

    def insert(self, path: Path, name: str, kind: Kind) -> int:
        return self._insert(str(path), self._relative(path), name, kind, None)

    def insert_screen(self, recording_id: int) -> int:
        return self._insert("", None, "", Kind.SLIDES, recording_id)

    def update(self, source_id: int, **columns: Any) -> None:
        if "path" in columns:
            columns |= {"path": str(columns["path"]), "relative_path": self._relative(columns["path"])}
        columns |= {name: json.dumps(columns[name]) for name in columns.keys() & {"warnings", "awaited"}}
        sql = f"UPDATE sources SET {', '.join(f'{column} = ?' for column in columns)} WHERE id = ?"
        with self._database.writing() as connection:
            connection.execute(sql, (*columns.values(), source_id))

    def delete(self, source_id: int) -> None:
        from quoth.store.passages import PassageStore

        with self._database.writing() as connection:
            for each in filter(None, (source_id, self.screen_of(source_id))):
                PassageStore(self._database).replace(each, (), ())
            connection.execute("DELETE FROM sources WHERE id = ?", (source_id,))

    def _relative(self, path: Path) -> str | None:
        with suppress(ValueError):  # On Windows, another drive.
            return os.path.relpath(path, self._database.folder)
        return None

    def _locate(self, path: str, relative_path: str | None) -> str:
        """Where the file is now: beside the library if the two were moved or copied together."""
        moved = beside(self._database.folder, path, relative_path)
        return moved if moved == path or Path(moved).exists() else path

    def _insert(self, *row: Any) -> int:
        with self._database.writing() as connection:
            sql = "INSERT INTO sources (path, relative_path, name, kind, shown_in) VALUES (?, ?, ?, ?, ?)"
            return connection.execute(sql, row).lastrowid or 0

    def _select(self, condition: str, *parameters: Any) -> list[Source]:
        rows = self._database.query(
            f"""SELECT {_COLUMNS} FROM sources AS own
            JOIN sources AS file ON file.id = coalesce(own.shown_in, own.id)
            LEFT JOIN sources AS screen ON screen.shown_in = own.id
            WHERE {condition} ORDER BY file.name, own.id""",
            parameters,
        )
        return [self._source(dict(zip(_FIELDS, row, strict=True))) for row in rows]

    def _source(self, row: dict[str, Any]) -> Source:
        warnings = [*json.loads(row["warnings"]), *json.loads(row.pop("screen_warnings") or "[]")]
        if unplaced := row.pop("unplaced"):
            warnings.append(
                f"Its new words have no place for {unplaced:,} of its corrections, which are kept."
            )
        row["path"] = Path(self._locate(row["path"], row.pop("relative_path")))
        row |= {"kind": Kind(row["kind"]), "state": State(row["state"]), "published": bool(row["published"])}
        row["warnings"] = tuple(warnings)
        return Source(**row)
