"""The list of sources, and what is known of their files."""

# ruff: noqa: PTH110 - there may be 100,000 paths, and pathlib raises where access is denied.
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

MAX_COPIES_LISTED = 8
"""One is enough to share its work, unless it was made under other settings."""

_OWN = "id kind state language duration warnings error model edition shown_in stamp digest encoding length"
_FILE = "name path relative_path url published hidden_by_lms"
"""A screen goes by its recording in these."""
_FIELDS = {
    **{name: f"own.{name}" for name in _OWN.split()},
    **{name: f"file.{name}" for name in _FILE.split()},
    "screen_warnings": "screen.warnings",
    "corrections": "(SELECT count(*) FROM edits WHERE source_id = own.id)",
    "unplaced": "(SELECT count(*) FROM edits WHERE source_id = own.id AND first_word IS NULL AND text != '')",
}
_COLUMNS = ", ".join(_FIELDS.values())


class Known(NamedTuple):
    """A source with all that `add` knows of its files. The columns are explained in schema.sql."""

    source: Source
    stamp: str | None = None
    digest: str | None = None
    """Of the file that was last seen there, which differs from the source's own while it is not read."""
    reader: str | None = None
    replaces: str | None = None
    captions: Path | None = None
    archive: Path | None = None


class Named(NamedTuple):
    """As much of a source as choosing it by name needs."""

    id: int
    name: str
    path: str
    """As its owner knows it: for what was unpacked, the archive's path and then the way within it."""
    published: bool = False
    state: str = State.READY


def beside(library_folder: Path, path: str, relative_path: str | None) -> str:
    """Where a file is if it was moved or copied together with the library."""
    return os.path.normpath(f"{library_folder}{os.sep}{relative_path}") if relative_path else path


def place_of(path: Path | str, name: str, archive: Path | str | None) -> str:
    """A file's path as its owner knows it, which for an unpacked file leads through its archive."""
    if not archive:
        return str(path)
    within = f"/{name}".partition(f"/{Path(archive).name}/")[2] or name.partition("/")[2]
    return os.path.normpath(f"{archive}/{within}")


class SourceStore:
    """The words on a video's screen have a row of their own, which is in no list of sources."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Source]:
        """In the order of their names, with those that are away."""
        return self._database.remembered("sources", lambda: self._select("own.shown_in IS NULL"))

    def some(self, source_ids: Iterable[int]) -> list[Source]:
        """In the order of their names."""
        wanted = json.dumps(list(map(int, source_ids)))
        return self._select("own.id IN (SELECT value FROM json_each(?))", wanted)

    def get(self, source_id: int | None) -> Source | None:
        return next(iter(self._select("own.id = ?", source_id)), None)

    def holding(self, digest: str | None, *, on_screen: bool = False) -> list[Source]:
        """A few of the sources, or of the screens, whose words or rows came from this content."""
        some = f"""SELECT id FROM sources
            WHERE digest = ? AND reader NOT NULL AND (shown_in NOT NULL) = ? LIMIT {MAX_COPIES_LISTED}"""
        return self._select(f"own.id IN ({some})", digest, on_screen)

    def names(self) -> list[Named]:
        def read() -> list[Named]:
            rows = self._database.query(
                """SELECT id, name, path, relative_path, archive, published, state
                FROM sources WHERE shown_in IS NULL"""
            )
            return [
                Named(key, name, place_of(self._locate(name, path, near), name, archive), bool(shown), state)
                for key, name, path, near, archive, shown, state in rows
            ]

        return self._database.remembered("names", read)

    def known(self) -> list[Known]:
        """Every source, in the order of their names."""

        def of(source: Source, awaited: str | None, *facts: Any) -> Known:
            reader, replaces, captions, archive = facts
            stamp, digest = json.loads(awaited) if awaited else (source.stamp, source.digest)
            captions = captions and Path(os.path.normpath(source.path.parent / captions))
            return Known(source, stamp, digest, reader, replaces, captions, archive and Path(archive))

        def read() -> list[Known]:
            sql = """SELECT id, iif(state = 'ready', NULL, awaited), reader, replaces, captions, archive
                FROM sources"""
            rows = {row[0]: row[1:] for row in self._database.query(sql)}
            return [of(source, *rows[source.id]) for source in self.all()]

        return self._database.remembered("known", read)

    def corpus(self) -> "Corpus":
        from quoth.store.corpus import Corpus

        return self._database.remembered("corpus", lambda: Corpus.of(self._database))

    def screen_of(self, recording_id: int) -> int | None:
        rows = self._database.query("SELECT id FROM sources WHERE shown_in = ?", (recording_id,))
        return rows[0][0] if rows else None

    def captions(self) -> set[Path]:
        """The files that the words of recordings are read from."""
        return {known.captions for known in self.known() if known.captions}

    def screens(self) -> dict[int | None, Source]:
        """By the id of their recording."""
        return {screen.shown_in: screen for screen in self._select("own.shown_in NOT NULL")}

    def own_warnings(self, source_id: int) -> tuple[str, ...]:
        """Those about its content, without those about its screen or its corrections."""
        ((warnings,),) = self._database.query("SELECT warnings FROM sources WHERE id = ?", (source_id,))
        return tuple(json.loads(warnings))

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

    def is_cited(self, source_id: int) -> bool:
        """Whether a lecturer's answer is a moment of it."""
        return bool(self._database.query("SELECT 1 FROM lecturer_answers WHERE source_id = ?", (source_id,)))

    def pass_on_citations(self, source_id: int, heir_id: int) -> None:
        with self._database.writing() as connection:
            sql = "UPDATE lecturer_answers SET source_id = ? WHERE source_id = ?"
            connection.execute(sql, (heir_id, source_id))

    def new_edition(self, source_id: int) -> None:
        """Note that its words or rows have changed."""
        with self._database.writing() as connection:
            connection.execute("UPDATE sources SET edition = edition + 1 WHERE id = ?", (source_id,))

    def _relative(self, path: Path) -> str | None:
        with suppress(ValueError):  # On Windows, another drive.
            return os.path.relpath(path, self._database.folder)
        return None

    def _locate(self, name: str, path: str, relative_path: str | None) -> str:
        """Where the file is now: beside the library if the two were moved or copied together."""
        moved = beside(self._database.folder, path, relative_path)
        if moved == path or os.path.exists(moved) or not os.path.exists(path):
            return moved
        # Either the library has moved alone, or this file was deleted from a copy of the course.
        return moved if _top(name) in self._database.remembered("copied", self._copied_along) else path

    def _copied_along(self) -> set[str]:
        """The added folders of which some file is beside the library, and not where it was read."""
        return {
            _top(name)
            for name, path, near in self._database.query("SELECT name, path, relative_path FROM sources")
            if (moved := beside(self._database.folder, path, near)) != path and os.path.exists(moved)
        }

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
        lists = (row["warnings"], row.pop("screen_warnings"))
        warnings = [warning for each in lists if each not in (None, "[]") for warning in json.loads(each)]
        if unplaced := row.pop("unplaced"):
            warnings.append(
                f"Its new words have no place for {unplaced:,} of its corrections, which are kept."
            )
        row["path"] = Path(self._locate(row["name"], row["path"], row.pop("relative_path")))
        row |= {"kind": Kind(row["kind"]), "state": State(row["state"]), "warnings": tuple(warnings)}
        row |= {"published": bool(row["published"]), "hidden_by_lms": bool(row["hidden_by_lms"])}
        return Source(**row)


def _top(name: str) -> str:
    return name.partition("/")[0] if "/" in name else ""
