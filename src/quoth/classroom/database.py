"""`classroom.sqlite`, in the library's folder. Apart, so that logging never waits for adding or asking."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from quoth.errors import LibraryError

FILE_NAME = "classroom.sqlite"
_SCHEMA = """
PRAGMA foreign_keys = ON;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS platforms (
    name TEXT PRIMARY KEY, issuer TEXT NOT NULL, client_id TEXT NOT NULL, login_url TEXT NOT NULL,
    keys_url TEXT NOT NULL, deployments TEXT NOT NULL, sites TEXT NOT NULL, UNIQUE (issuer, client_id));
CREATE TABLE IF NOT EXISTS courses (
    platform TEXT NOT NULL REFERENCES platforms ON DELETE CASCADE, deployment TEXT NOT NULL,
    context TEXT NOT NULL, folder TEXT NOT NULL, PRIMARY KEY (platform, deployment, context));
CREATE TABLE IF NOT EXISTS questions (
    receipt TEXT PRIMARY KEY, folder TEXT NOT NULL, day TEXT NOT NULL, question TEXT NOT NULL,
    answered INTEGER NOT NULL, moment TEXT, unhelpful INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS questions_by_day ON questions (folder, day);
CREATE TABLE IF NOT EXISTS retention (folder TEXT PRIMARY KEY, days INTEGER NOT NULL);
"""


@contextmanager
def transaction(library_folder: Path, *, create: bool = False) -> Iterator[sqlite3.Connection]:
    """Until something is to be kept, there is no file, and it reads as empty."""
    path = library_folder / FILE_NAME
    try:
        where = path if create or path.exists() else ":memory:"
        with closing(sqlite3.connect(where, timeout=30)) as connection, connection:
            connection.executescript(_SCHEMA)
            yield connection
    except sqlite3.OperationalError as error:
        raise LibraryError(f"Cannot use {path}: {error}.") from error


def is_writable(library_folder: Path) -> bool:
    return os.access(library_folder, os.W_OK)
