"""Who is signed in. Sessions are kept on the server, so that signing out ends one for good."""

import hashlib
import os
import secrets
import sqlite3
import threading
import time
from collections.abc import Collection
from contextlib import closing
from pathlib import Path

from quoth.web.access import Access, Grant, Role

FILE_NAME = "sessions.sqlite"
MAX_SESSIONS = 100_000
"""Beyond it, those of the class that would expire first are ended."""


def ticket_for(key: str) -> str:
    """What an address may carry in place of a session's key. It opens media, and nothing else."""
    return _digest(f"ticket {key}")


def end_sessions_in(library_folder: Path, folders: Collection[str]) -> None:
    """Sign out whoever is confined to one of these folders, also on a server that is running."""
    if folders and (path := library_folder / FILE_NAME).exists():
        with closing(sqlite3.connect(path)) as database, database:
            database.executemany("DELETE FROM sessions WHERE folder = ?", [(each,) for each in folders])


class Sessions:
    """A browser holds a session's key. Only a digest is stored, so the file lets nobody in."""

    def __init__(self, library_folder: Path, access: Access) -> None:
        self._access, self._lock = access, threading.Lock()
        path = library_folder / FILE_NAME
        # A library that cannot be written is still served; its sessions end with the server.
        is_writable = os.access(path if path.exists() else library_folder, os.W_OK)
        where = path if access.tokens and is_writable else ":memory:"
        self._database = sqlite3.connect(where, check_same_thread=False)
        self._database.executescript(
            """CREATE TABLE IF NOT EXISTS sessions (
                id TEXT PRIMARY KEY, role TEXT NOT NULL, folder TEXT, expires REAL NOT NULL);
            CREATE INDEX IF NOT EXISTS by_expiry ON sessions (expires)"""
        )

    def open(self, grant: Grant, life_s: float) -> str:
        """Begin a session, and return its key. Changing the token that it rests on ends it."""
        key = secrets.token_urlsafe()
        issuer = Role.CLASS if grant == Grant(Role.CLASS) else Role.OWNER
        row = self._ids(ticket_for(key))[issuer], grant.role, grant.folder, time.time() + life_s
        with self._lock, self._database as database:
            database.execute("DELETE FROM sessions WHERE expires < ?", (time.time(),))
            database.execute(
                """DELETE FROM sessions WHERE id IN (SELECT id FROM sessions WHERE role = ?
                ORDER BY expires LIMIT max((SELECT count(*) FROM sessions) - ?, 0))""",
                (Role.CLASS, MAX_SESSIONS - 1),
            )
            database.execute("INSERT INTO sessions VALUES (?, ?, ?, ?)", row)
        return key

    def grant(self, ticket: str) -> Grant | None:
        """What the session with this ticket may do, unless it has ended."""
        sql = "SELECT role, folder FROM sessions WHERE id = ? AND expires > ?"
        with self._lock:
            for each in self._ids(ticket).values():
                for role, folder in self._database.execute(sql, (each, time.time())).fetchall():
                    return Grant(Role(role), folder)
        return None

    def end(self, key: str) -> None:
        with self._lock, self._database as database:
            for each in self._ids(ticket_for(key)).values():
                database.execute("DELETE FROM sessions WHERE id = ?", (each,))

    def close(self) -> None:
        self._database.close()

    def _ids(self, ticket: str) -> dict[Role, str]:
        return {role: _digest(f"{role} {token} {ticket}") for role, token in self._access.tokens.items()}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
