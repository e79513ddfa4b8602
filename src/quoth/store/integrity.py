"""Checking the library's file, and mending what SQLite or Quoth derived in it."""

from importlib.resources import files

from quoth.errors import LibraryError
from quoth.store.database import Database
from quoth.store.passages import POSITION_BITS


def file_faults(database: Database) -> list[str]:
    """What SQLite finds wrong with its pages and indexes."""
    try:
        return [fault for (fault,) in database.query("PRAGMA integrity_check") if fault != "ok"]
    except LibraryError as error:
        return [str(error.__cause__)]


def rebuild_indexes(database: Database) -> None:
    database.query("REINDEX")


def terms_are_whole(database: Database) -> bool:
    try:
        database.query("INSERT INTO passage_terms (passage_terms) VALUES ('integrity-check')")
    except LibraryError:
        return False
    return True


def empty_terms(database: Database) -> None:
    """Make the full-text index anew, with nothing in it."""
    schema = (files(__package__) / "schema.sql").read_text("utf-8").splitlines()
    with database.writing() as connection:
        connection.execute("DROP TABLE IF EXISTS passage_terms")
        connection.execute(next(line for line in schema if line.startswith("CREATE VIRTUAL TABLE")))


def stray_sources(database: Database) -> list[int]:
    """Those that have passages in the index, but are not in the library."""
    rows = database.query(
        f"""SELECT id >> {POSITION_BITS} FROM passages
        UNION SELECT rowid >> {POSITION_BITS} FROM passage_terms
        EXCEPT SELECT id FROM sources"""
    )
    return [source_id for (source_id,) in rows]


def has_all_rows(database: Database, source_id: int) -> bool:
    """Of a table file."""
    sheets = database.query("SELECT id, row_count FROM sheets WHERE source_id = ?", (source_id,))
    try:
        counts = [database.query(f"SELECT count(*) FROM sheet_{sheet}")[0][0] for sheet, _ in sheets]
    except LibraryError:
        return False
    return bool(sheets) and counts == [rows for _, rows in sheets]
