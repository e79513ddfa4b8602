"""The list of sources, and what is known of their files."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from quoth.source import Kind, Source, State
from quoth.store.database import Database


class Fingerprint(NamedTuple):
    stamp: str | None
    """The files' sizes and times, which spare reading them again."""
    digest: str | None
    """Of the content that the stored words or rows came from."""


class SourceStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._listed: tuple[int, list[Source]] | None = None

    def all(self) -> list[Source]:
        with self._database.reading():
            revision, listed = self._database.revision(), self._listed
            if listed is None or listed[0] != revision:
                listed = self._listed = revision, self._select("1 ORDER BY name, id")
        return listed[1]

    def get(self, source_id: int) -> Source | None:
        return next(iter(self._select("id = ?", source_id)), None)

    def at(self, path: Path) -> Source | None:
        found = self._select("path = ?1 OR relative_path = ?2", str(path), self._relative(path))
        return next((source for source in found if source.path == path), None)

    def with_digest(self, digest: str) -> list[Source]:
        return self._select("digest = ? ORDER BY id", digest)

    def fingerprint(self, source_id: int) -> Fingerprint:
        return Fingerprint(
            *self._database.query("SELECT stamp, digest FROM sources WHERE id = ?", (source_id,))[0]
        )

    def insert(self, path: Path, name: str, kind: Kind) -> int:
        with self._database.writing() as connection:
            ((source_id,),) = connection.execute(
                "INSERT INTO sources (path, relative_path, name, kind) VALUES (?, ?, ?, ?) RETURNING id",
                (str(path), self._relative(path), name, kind),
            ).fetchall()
        return int(source_id)

    def update(self, source_id: int, **columns: Any) -> None:
        if "path" in columns:
            columns |= {"path": str(columns["path"]), "relative_path": self._relative(columns["path"])}
        if "warnings" in columns:
            columns["warnings"] = json.dumps(columns["warnings"])
        assignments = ", ".join(f"{column} = :{column}" for column in columns)
        with self._database.writing() as connection:
            connection.execute(
                f"UPDATE sources SET {assignments} WHERE id = :id", columns | {"id": source_id}
            )

    def delete(self, source_id: int) -> None:
        with self._database.writing() as connection:
            connection.execute("DELETE FROM sources WHERE id = ?", (source_id,))

    def _relative(self, path: Path) -> str | None:
        with suppress(ValueError):  # On Windows, another drive.
            return os.path.relpath(path, self._database.folder)
        return None

    def _locate(self, path: str, relative_path: str | None) -> Path:
        """Where the file is now: beside the library if the two were moved or copied together."""
        beside = os.path.normpath(self._database.folder / relative_path) if relative_path else path
        return Path(beside if beside == path or Path(beside).exists() else path)

    def _select(self, condition: str, *parameters: Any) -> list[Source]:
        rows = self._database.query(
            f"""SELECT id, name, path, relative_path, kind, state, language, duration, warnings, error, model, url,
            published FROM sources WHERE {condition}""",
            parameters,
        )
        return [
            Source(
                source_id,
                name,
                self._locate(path, relative),
                Kind(kind),
                State(state),
                language,
                duration,
                tuple(json.loads(warnings)),
                error,
                model,
                url,
                bool(published),
            )
            for (
                source_id,
                name,
                path,
                relative,
                kind,
                state,
                language,
                duration,
                warnings,
                error,
                model,
                url,
                published,
            ) in rows
        ]
