"""Running a SELECT over some of the library's sheets: read-only, bounded, and blind to everything else."""

import sqlite3
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from quoth.errors import UsageError
from quoth.store.database import Database
from quoth.types.sheet import Cell

MAX_SECONDS = 5.0
"""Several times what a join over a million rows takes."""
STEPS_BETWEEN_CHECKS = 100_000
MAX_CELL_BYTES = 1_000_000
"""Keeps a domain file's SQL from building a text that fills the memory."""


@dataclass(frozen=True, slots=True)
class View:
    """A table under the user's own names."""

    name: str
    columns: Sequence[str]
    sheets: Mapping[int, str]
    """With several, the last column holds the sheet's name."""


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


class SheetReader:
    def __init__(self, database: Database, views: Sequence[View]) -> None:
        self._database = database
        self._stored = {f"sheet_{sheet}" for view in views for sheet in view.sheets}
        self._names = {view.name.lower() for view in views}
        self._prefix = f"WITH {', '.join(map(_definition, views))} "
        self._sheet_names = [name for view in views if len(view.sheets) > 1 for name in view.sheets.values()]

    def rows(self, sql: str, parameters: Sequence[Cell], limit: int) -> list[tuple[Cell, ...]]:
        """Raises UsageError if the SQL is wrong, reaches past the views or takes too long."""
        deadline = time.monotonic() + MAX_SECONDS
        with self._database.reading() as connection:
            connection.set_authorizer(self._authorise)
            connection.set_progress_handler(lambda: time.monotonic() > deadline, STEPS_BETWEEN_CHECKS)
            usual_length = connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_CELL_BYTES)
            try:
                return connection.execute(
                    f"{self._prefix}{sql} LIMIT {limit}", [*self._sheet_names, *parameters]
                ).fetchall()
            except (sqlite3.Error, OverflowError) as error:
                if time.monotonic() > deadline:
                    raise UsageError(
                        f"The tables took over {MAX_SECONDS:g} s to answer; narrow the question."
                    ) from error
                raise UsageError(f"the SQL cannot be run: {error}") from error
            finally:
                connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, usual_length)
                connection.set_progress_handler(None, 0)
                connection.set_authorizer(None)

    def _authorise(
        self, action: int, table: str | None, column: str | None, database: str | None, _: str | None
    ) -> int:
        # Counting a view's rows is reported as reading no column of it, in no database.
        is_view = not database and not column and (table or "").lower() in self._names
        is_read = action == sqlite3.SQLITE_READ and (table in self._stored or is_view)
        return (
            sqlite3.SQLITE_OK
            if is_read or action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION)
            else sqlite3.SQLITE_DENY
        )


def _definition(view: View) -> str:
    count = len(view.sheets)
    selects = [
        f"SELECT *, ?, rowid * {count} + {part} FROM main.sheet_{sheet}"
        if count > 1
        else f"SELECT *, rowid FROM main.sheet_{sheet}"
        for part, sheet in enumerate(view.sheets)
    ]
    columns = ", ".join(map(quoted, [*view.columns, "_rowid_"]))
    return f"{quoted(view.name)}({columns}) AS NOT MATERIALIZED ({' UNION ALL '.join(selects)})"
