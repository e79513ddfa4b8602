"""The library's one SQLite file: connections, transactions and the format version."""

import os
import sqlite3
import threading
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from quoth.errors import LibraryError
from quoth.types.fingerprint import stamp_of

FILE_NAME = "library.sqlite"
FORMAT_VERSION = 3
MIN_SQLITE = (3, 33)
"""The first with `sqlite_schema`."""
APPLICATION_ID = int.from_bytes(b"Quot")
WAIT_FOR_WRITER_S = 120
"""Writers hold the lock only to store a finished source, never while they transcribe."""

_Planned = TypeVar("_Planned")
_Derived = TypeVar("_Derived")
_NO_ROOM = "Free some disk space and try again; what was finished is kept."
_DAMAGED = "`quoth check` rebuilds what can be rebuilt."
_NEXT_STEPS = {
    sqlite3.SQLITE_FULL: _NO_ROOM,
    sqlite3.SQLITE_IOERR: f"Is the disk full? {_NO_ROOM}",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
}
_PRIMARY_CODE = 0xFF


def schema() -> str:
    """The statements that make a library of today's format."""
    scripts = sorted((file for file in files(__package__).iterdir() if file.name.endswith(".sql")), key=str)
    return "".join(script.read_text("utf-8") for script in scripts)


def _check_sqlite() -> None:
    try:
        with closing(sqlite3.connect(":memory:")) as connection:
            connection.execute("CREATE VIRTUAL TABLE words USING fts5 (text)")
            connection.execute("SELECT json('1')")
        is_fit = sqlite3.sqlite_version_info >= MIN_SQLITE
    except sqlite3.OperationalError:
        is_fit = False
    if not is_fit:
        raise LibraryError(
            f"Quoth needs SQLite {'.'.join(map(str, MIN_SQLITE))} or later, with FTS5 and JSON, and this "
            f"Python's ({sqlite3.sqlite_version}) is not that. Use a Python from python.org, conda or uv."
        )


class Database:
    """Any thread may use it: each has a connection of its own. It reads where it may not write."""

    def __init__(self, folder: Path) -> None:
        _check_sqlite()
        self.folder = folder.resolve()
        self.path = self._file = self.folder / FILE_NAME
        self._connections: dict[int, tuple[sqlite3.Connection, str | None]] = {}
        self._remembered: dict[Hashable, tuple[int, Any]] = {}
        self._on_close = ExitStack()
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise LibraryError(f"Cannot make the library folder {folder}: {error.strerror}.") from error
        self.is_read_only = not os.access(self.folder, os.W_OK) or (
            os.access(self.path, os.F_OK) and not os.access(self.path, os.W_OK)
        )
        try:
            self._check_format()
        except LibraryError:
            self.close()
            raise

    def close(self) -> None:
        self._disconnect()
        self._on_close.close()

    def require_writable(self) -> None:
        if self.is_read_only:
            raise LibraryError(f"The library in {self.folder} is read-only: it can be asked, not changed.")

    def query(self, sql: str, parameters: Sequence[Any] | Mapping[str, Any] = ()) -> list[Any]:
        with self._explained():
            return self._connection().execute(sql, parameters).fetchall()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction, after which `revision` is higher. One inside another is part of it."""
        self.require_writable()
        try:
            with self._transaction("BEGIN IMMEDIATE") as connection:
                yield connection
                connection.execute("UPDATE library SET revision = revision + 1")
        except BaseException:
            self._remembered.clear()  # A revision that was rolled back will be given out again.
            raise

    @contextmanager
    def writing_after(self, plan: Callable[[], _Planned]) -> Iterator[_Planned]:
        """Run a slow `plan` without keeping other writers waiting, and again only if one of them wrote."""
        with self.reading():
            revision, planned = self.revision(), plan()
        with self.writing():
            yield planned if self.revision() == revision else plan()

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """Within it, this thread's queries see one state of the library, whatever others write."""
        return self._transaction("BEGIN")

    def revision(self) -> int:
        """What is derived from the library and kept in memory is good while this stays the same."""
        return int(self.query("SELECT revision FROM library")[0][0])

    def remembered(self, key: Hashable, read: Callable[[], _Derived]) -> _Derived:
        """What `read` gives, which is asked again only when the library has changed."""
        with self.reading():
            revision, kept = self.revision(), self._remembered.get(key)
            if kept is None or kept[0] != revision:
                kept = self._remembered[key] = revision, read()
        derived: _Derived = kept[1]
        return derived

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with self._explained():
            connection = self._connection()
            if connection.in_transaction:
                yield connection
                return
            connection.execute(begin)
            with connection:
                yield connection

    def _connection(self) -> sqlite3.Connection:
        thread = threading.get_ident()
        connection, stamp = self._connections.get(thread, (None, None))
        if connection and (stamp is None or connection.in_transaction or stamp == self._stamp()):
            return connection
        if connection:
            connection.close()
        # A reader must share a log with any writer, and cannot make one. While there is none, the file is
        # read as if it could not change, and opened again when it has.
        has_log = os.access(f"{self._file}-wal", os.F_OK)
        stamp = self._stamp() if self.is_read_only and not has_log else None
        mode = "immutable=1" if stamp else "mode=ro" if self.is_read_only else "mode=rwc"
        connection = sqlite3.connect(
            f"file:{quote(os.fsencode(self._file))}?{mode}",
            WAIT_FOR_WRITER_S,
            isolation_level=None,
            check_same_thread=False,
            uri=True,
        )
        connection.execute("PRAGMA foreign_keys = ON")
        self._connections[thread] = connection, stamp
        return connection

    def _stamp(self) -> str | None:
        with suppress(OSError):
            return stamp_of(self._file)
        return None

    def _disconnect(self) -> None:
        while self._connections:
            self._connections.popitem()[1][0].close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            step = _NEXT_STEPS.get(getattr(error, "sqlite_errorcode", 0) & _PRIMARY_CODE, "")
            raise LibraryError(f"Cannot use the library {self.path}: {error}. {step}".strip()) from error

    def _check_format(self) -> None:
        if self._is_blank():
            self._create()
        if self.query("PRAGMA application_id")[0][0] != APPLICATION_ID:
            raise LibraryError(f"{self.path} is not a Quoth library.")
        if (version := self._version()) > FORMAT_VERSION:
            raise LibraryError(
                f"{self.path} has format {version}, and this Quoth reads up to {FORMAT_VERSION}. "
                "Upgrade Quoth; the library is untouched."
            )
        if version < FORMAT_VERSION and self.is_read_only:
            self._read_upgraded_copy()
        elif version < FORMAT_VERSION:
            self._upgrade()

    def _version(self) -> int:
        return int(self.query("PRAGMA user_version")[0][0])

    def _upgrade(self) -> None:
        from quoth.store.migrations import upgrade

        try:
            with self.writing() as connection:
                if (version := self._version()) < FORMAT_VERSION:  # Another process may have been first.
                    upgrade(connection, version)
                    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        except LibraryError as error:
            raise LibraryError(
                f"{self.path} is from an earlier Quoth, and could not be upgraded: {error.__cause__}. "
                "It is untouched. Open it again with some free disk space."
            ) from error

    def _read_upgraded_copy(self) -> None:
        from tempfile import TemporaryDirectory

        folder = Path(self._on_close.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        with self._explained(), closing(sqlite3.connect(folder / FILE_NAME)) as copy:
            self._connection().backup(copy)
        Database(folder).close()
        self._disconnect()
        self._file = folder / FILE_NAME

    def _is_blank(self) -> bool:
        return not self.query("SELECT 1 FROM sqlite_schema LIMIT 1")

    def _create(self) -> None:
        from filelock import FileLock

        self.require_writable()
        # SQLite does not wait for others when it changes the journal mode, so two first runs take turns.
        with self._explained(), FileLock(self.folder / "create.lock"):
            if self._is_blank():
                self._connection().executescript(
                    f"""PRAGMA journal_mode = WAL; BEGIN IMMEDIATE;
                    PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};
                    {schema()} COMMIT;"""
                )
