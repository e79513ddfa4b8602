"""The question log. An entry has its day and its course, and nothing about who asked."""

import json
import logging
import re
import secrets
import sqlite3
import threading
from collections import deque
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple

from quoth.classroom.database import is_writable, transaction
from quoth.errors import LibraryError, UsageError
from quoth.types.answer import Quote, Reply

KEPT_DAYS = 90
MAX_KEPT_DAYS = 730
MAX_WAITING = 10_000
"""Entries not yet written. While the disk is stuck, the oldest are lost and no question waits."""
WRITE_EVERY_S = 1.0
EXPIRE_EVERY_WRITES = 3600

_IDENTIFYING = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+|\b[A-Za-z]{0,3}\d{7,}\b")
"""Email addresses, and student or telephone numbers."""
_INSIDE = "(:folder = '' OR substr(folder || '/', 1, length(:folder) + 1) = :folder || '/')"
_log = logging.getLogger(__name__)


class Entry(NamedTuple):
    folder: str
    """Empty, unless it was asked through a learning platform."""
    day: str
    question: str
    answered: bool
    moment: str | None
    """JSON: the best quote's source id, first and end word, start, page and heading."""
    unhelpful: bool


class QuestionLog:
    """The entries of one course's `folder`, or of the whole library."""

    def __init__(self, library_folder: Path, folder: str | None = None) -> None:
        self._library_folder, self._folder = library_folder, folder or ""

    def entries(self) -> list[Entry]:
        """The newest first."""
        sql = f"SELECT {', '.join(Entry._fields)} FROM questions WHERE {_INSIDE} ORDER BY day DESC"
        with transaction(self._library_folder) as database:
            if is_writable(self._library_folder):
                _expire(database)
            return list(map(Entry._make, database.execute(sql, {"folder": self._folder})))

    def kept_days(self) -> int:
        if not is_writable(self._library_folder):
            return 0
        with transaction(self._library_folder) as database:
            return _kept_days(database, self._folder)

    def keep_for(self, days: int) -> None:
        """With 0 days, nothing is logged. An instructor cannot keep entries longer than the owner allows."""
        if not 0 <= days <= MAX_KEPT_DAYS:
            raise UsageError(f"Questions can be kept for 0 to {MAX_KEPT_DAYS} days.")
        with transaction(self._library_folder, create=True) as database:
            database.execute("INSERT OR REPLACE INTO retention VALUES (?, ?)", (self._folder, days))
            _expire(database)

    def move_to(self, folder: str) -> None:
        with transaction(self._library_folder) as database:
            for table in ("questions", "retention"):
                sql = f"UPDATE OR REPLACE {table} SET folder = :new || substr(folder, length(:folder) + 1)"
                database.execute(f"{sql} WHERE {_INSIDE}", {"folder": self._folder, "new": folder})

    def clear(self) -> None:
        with transaction(self._library_folder) as database:
            database.execute(f"DELETE FROM questions WHERE {_INSIDE}", {"folder": self._folder})


class LogWriter:
    """Writes entries in a thread of its own, a second's worth at a time."""

    def __init__(self, library_folder: Path) -> None:
        self._library_folder, self._is_writable = library_folder, is_writable(library_folder)
        self._waiting: deque[Callable[[sqlite3.Connection], object]] = deque(maxlen=MAX_WAITING)
        self._writing, self._closed = threading.Lock(), threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._write_until_closed, name="quoth-log", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self.flush()

    def note(self, reply: Reply, folder: str | None) -> str:
        """Returns a receipt, with which whoever asked can mark the answer."""
        receipt = secrets.token_urlsafe(12)
        self._waiting.append(partial(_insert, receipt, reply, folder or ""))
        return receipt

    def mark_unhelpful(self, receipt: str) -> None:
        sql = "UPDATE questions SET unhelpful = 1 WHERE receipt = ?"
        self._waiting.append(lambda database: database.execute(sql, (receipt,)))

    def flush(self) -> None:
        with self._writing:
            changes = [self._waiting.popleft() for _ in range(len(self._waiting))]
            if not changes or not self._is_writable:
                return
            try:
                with transaction(self._library_folder, create=True) as database:
                    for change in changes:
                        change(database)
            except LibraryError as error:
                _log.error("The question log was not written. %s", error)

    def _write_until_closed(self) -> None:
        while not self._closed.is_set():
            self._waiting.append(_expire)
            for _ in range(EXPIRE_EVERY_WRITES):
                if self._closed.wait(WRITE_EVERY_S):
                    return
                self.flush()


def _insert(receipt: str, reply: Reply, folder: str, database: sqlite3.Connection) -> None:
    if not _kept_days(database, folder):
        return
    question = f"{reply.carried} — {reply.question}" if reply.carried else reply.question
    best, moment = reply.answers[0] if reply.answered else None, None
    if isinstance(best, Quote) and best.source_id and not best.on_screen:
        place = best.source_id, best.words.start, best.words.stop, best.start, best.page, best.heading
        moment = json.dumps(place)
    row = receipt, folder, date.today().isoformat(), _IDENTIFYING.sub("…", question), reply.answered, moment
    database.execute("INSERT INTO questions VALUES (?, ?, ?, ?, ?, ?, 0)", row)


def _kept_days(database: sqlite3.Connection, folder: str) -> int:
    days: dict[str, int] = {"": KEPT_DAYS} | dict(database.execute("SELECT folder, days FROM retention"))
    return min(kept for each, kept in days.items() if not each or f"{folder}/".startswith(f"{each}/"))


def _expire(database: sqlite3.Connection) -> None:
    for (folder,) in database.execute("SELECT DISTINCT folder FROM questions").fetchall():
        last = date.today() - timedelta(_kept_days(database, folder))
        database.execute("DELETE FROM questions WHERE folder = ? AND day <= ?", (folder, last.isoformat()))
