"""SQLite databases, read without touching them or their folder."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from quoth.errors import SourceError
from quoth.formats.decoding import MEGABYTE
from quoth.formats.sheets.raw import RawColumn, RawTable, check_size

MAX_BYTES = 500 * MEGABYTE
"""The cells are held in memory while their types are found."""


def read_database(path: Path, warnings: list[str]) -> list[RawTable]:
    if path.stat().st_size > MAX_BYTES:
        raise SourceError(path, f"is over the limit of {MAX_BYTES // MEGABYTE} MB; export the tables needed")
    real = path.resolve()
    journals = [side for end in ("-wal", "-journal") if (side := Path(f"{real}{end}")).exists()]
    try:
        if not journals:
            return _read(path, f"{database_uri(real)}?mode=ro&immutable=1", warnings)
        # Reading a journal needs the right to write, so that is done on a copy.
        with TemporaryDirectory() as folder:
            for file in (real, *journals):
                shutil.copyfile(file, Path(folder, file.name))
            return _read(path, database_uri(Path(folder, real.name)), warnings)
    except sqlite3.DatabaseError as error:
        raise SourceError(path, f"cannot be read as an SQLite database: {error}") from error


def database_uri(path: PurePath) -> str:
    """An absolute path as SQLite takes it. No host may be named, so a share's server goes in the path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def _read(path: Path, uri: str, warnings: list[str]) -> list[RawTable]:
    with closing(sqlite3.connect(uri, uri=True)) as connection:
        connection.execute("PRAGMA trusted_schema = OFF")
        listed = connection.execute(
            "SELECT t.name, t.type, t.ncol FROM sqlite_master AS m JOIN pragma_table_list AS t USING (name) "
            "WHERE t.type != 'shadow' AND m.type != 'trigger' AND name NOT GLOB 'sqlite_*' ORDER BY m.rowid"
        ).fetchall()
        tables, cells = [], 0
        for name, kind, width in listed:
            source = '"' + name.replace('"', '""') + '"'
            rows = (
                connection.execute(f"SELECT count(*) FROM {source}").fetchone()[0] if kind == "table" else 0
            )
            if not rows:
                warnings.append(
                    f"{name}: left out, as it is {'empty' if kind == 'table' else 'not a plain table'}"
                )
                continue
            cells += rows * width
            check_size(path, cells, width)
            cursor = connection.execute(f"SELECT * FROM {source}")
            table, references = RawTable(name, []), _references(connection, name)
            for (header, *_), values in zip(cursor.description, zip(*cursor, strict=True), strict=True):
                if bytes in set(map(type, values)):
                    table.warnings.append(f"left out {header}, which holds binary data")
                else:
                    table.columns.append(RawColumn(header, values, references.get(header)))
            tables.append(table)
    return [table for table in tables if table.columns]


def _references(connection: sqlite3.Connection, table: str) -> dict[str, tuple[str, str]]:
    """Foreign keys of one column. One that names no column points at the primary key."""
    keys = connection.execute(
        """SELECT k."from", k."table",
               coalesce(k."to", (SELECT name FROM pragma_table_info(k."table") WHERE pk = 1), '')
           FROM pragma_foreign_key_list(?) AS k GROUP BY k.id HAVING count(*) = 1""",
        (table,),
    )
    return {column: (parent, key) for column, parent, key in keys}
