"""Bringing a library of an earlier format up to today's. It is all one transaction, so a kill undoes it."""

import sqlite3
from contextlib import closing

import numpy as np

from quoth import progress
from quoth.store.database import schema
from quoth.store.vectors import Matrix


def upgrade(connection: sqlite3.Connection, version: int) -> None:
    """What has a new shape steps aside, the schema's new parts are added, and the data follows."""
    if version < 2:
        connection.execute("DROP TABLE IF EXISTS vocabulary")
        # Under a new name, so that an older Quoth that is still running fails to write float16 there.
        connection.execute("ALTER TABLE vectors RENAME COLUMN matrix TO codes")
        _vectors_to_bytes(connection)
    if version < 3:
        for index in ("sources_by_path", "sources_by_relative_path", "edits_by_source"):
            connection.execute(f"DROP INDEX IF EXISTS {index}")
        connection.execute("ALTER TABLE edits RENAME TO old_edits")
    _extend(connection)
    if version < 3:
        _sources_to_places(connection)


def _extend(connection: sqlite3.Connection) -> None:
    """Add each table, index and column of the schema that the library lacks."""
    parts = "SELECT name, sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY rowid"
    columns = 'SELECT name, type, "notnull", dflt_value FROM pragma_table_info(?)'
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript(schema())
        for name, sql in model.execute(parts).fetchall():
            if not connection.execute("SELECT 1 FROM sqlite_schema WHERE name = ?", (name,)).fetchall():
                connection.execute(sql)
            held = {column for column, *_ in connection.execute(columns, (name,))}
            for column, kind, is_required, default in model.execute(columns, (name,)):
                if column not in held:
                    rules = f"{kind} {'NOT NULL' * is_required} DEFAULT {default or 'NULL'}"
                    connection.execute(f"ALTER TABLE {name} ADD COLUMN {column} {rules}")


def _sources_to_places(connection: sqlite3.Connection) -> None:
    """The corrections of a removed source now wait in a source that is away."""
    connection.execute("UPDATE sources SET reader = 'first' WHERE digest NOT NULL")
    captioned = "SELECT id, stamp FROM sources WHERE kind = 'recording' AND model IS NULL AND stamp NOT NULL"
    for source_id, stamp in connection.execute(captioned).fetchall():
        captions = stamp.rsplit(":", 3)[0]
        connection.execute("UPDATE sources SET captions = ? WHERE id = ?", (captions, source_id))
    removed = "SELECT name, path, digest FROM old_edits WHERE source_id IS NULL GROUP BY path"
    for name, path, digest in connection.execute(removed).fetchall():
        sql = "INSERT INTO sources (name, path, digest, kind, state) VALUES (?, ?, ?, 'text', 'away')"
        source_id = connection.execute(sql, (name, path, digest)).lastrowid
        sql = "UPDATE old_edits SET source_id = ? WHERE source_id IS NULL AND path = ?"
        connection.execute(sql, (source_id, path))
    connection.execute(
        """INSERT INTO edits SELECT correction_id, source_id, first_word, end_word, shown, text, anchor
        FROM old_edits ORDER BY rowid"""
    )
    connection.execute("DROP TABLE old_edits")


def _vectors_to_bytes(connection: sqlite3.Connection) -> None:
    """From float16."""
    listed = connection.execute("SELECT id, passages FROM vectors").fetchall()
    track = progress.tracker("preparing", "the library")
    for done, (matrix_id, passages) in enumerate(listed, 1):
        ((stored,),) = connection.execute("SELECT codes FROM vectors WHERE id = ?", (matrix_id,))
        try:
            matrix = Matrix.of(np.frombuffer(stored, "<f2").reshape(passages, -1).astype(np.float32))
        except ValueError:  # Damaged: the next `add` makes it again.
            connection.execute("DELETE FROM vectors WHERE id = ?", (matrix_id,))
        else:
            connection.execute("UPDATE vectors SET codes = ? WHERE id = ?", (matrix.to_bytes(), matrix_id))
        track(done, len(listed))
