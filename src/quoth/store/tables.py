"""Sheets and domain files inside the library's database."""

import json
import sqlite3
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from quoth.store.database import Database
from quoth.types.sheet import Cell, CellType, Column, Sheet, SheetSummary

MAX_LISTED_VALUES = 2_000
"""A column with more distinct values is searched through an index, so that no question loads them all."""
SAMPLE_VALUES = 200
"""Enough to tell names from addresses."""
MIN_ROWS_TO_INDEX = 5_000
"""Fewer are scanned in under a millisecond."""
MAX_NAME_CHARACTERS = 200
"""Nobody says a longer cell to pick out its row."""


@dataclass(frozen=True, slots=True)
class StoredColumn:
    """A column with the counts of its distinct values and of its cells that are not empty."""

    column: Column
    distinct: int
    filled: int
    values: tuple[Cell, ...]
    """All the distinct values, or an even sample of them."""

    @property
    def is_listed(self) -> bool:
        return len(self.values) == self.distinct


@dataclass(frozen=True, slots=True)
class StoredSheet:
    """A sheet without its rows, which are in the table `sheet_<id>`."""

    id: int
    source_id: int
    name: str
    row_count: int
    columns: tuple[StoredColumn, ...]


@dataclass(frozen=True, slots=True)
class StoredDomain:
    """A domain file's text, and what was learnt from its examples."""

    name: str
    text: str
    weights: bytes | None


class TableStore:
    """Writes sheets and domain files, and reads back what is known of them."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def put_sheets(self, source_id: int, sheets: Iterable[Sheet], index_terms: Callable[[str], str]) -> None:
        """Replace what the source had. `index_terms` gives the words by which `search` finds a value."""
        with self.database.writing() as connection:
            self.remove(source_id)
            for sheet in sheets:
                _put_sheet(connection, source_id, sheet, index_terms)

    def put_domain(self, source_id: int, domain: StoredDomain) -> None:
        with self.database.writing() as connection:
            self.remove(source_id)
            connection.execute(
                "INSERT INTO domain_files (source_id, name, text, weights) VALUES (?, ?, ?, ?)",
                (source_id, domain.name, domain.text, domain.weights),
            )

    def remove(self, source_id: int) -> None:
        with self.database.writing() as connection:
            for (sheet_id,) in self.database.query("SELECT id FROM sheets WHERE source_id = ?", (source_id,)):
                connection.execute(f"DROP TABLE IF EXISTS sheet_{sheet_id}")
                connection.execute(f"DROP TABLE IF EXISTS sheet_{sheet_id}_values")
            connection.execute("DELETE FROM sheets WHERE source_id = ?", (source_id,))
            connection.execute("DELETE FROM domain_files WHERE source_id = ?", (source_id,))

    def ids(self, sources: Collection[int] | None) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The sheets and the domain files of these sources, or of all."""
        sheets, domains = (
            tuple(
                own
                for own, source in self.database.query(
                    f"SELECT id, source_id FROM {table} ORDER BY source_id, id"
                )
                if sources is None or source in sources
            )
            for table in ("sheets", "domain_files")
        )
        return sheets, domains

    def sheet(self, sheet_id: int) -> StoredSheet:
        [(source_id, name, row_count, columns)] = self.database.query(
            "SELECT source_id, name, row_count, columns FROM sheets WHERE id = ?", (sheet_id,)
        )
        return StoredSheet(sheet_id, source_id, name, row_count, tuple(map(_loaded, json.loads(columns))))

    def summaries(self, source_id: int | None = None) -> dict[int, list[SheetSummary]]:
        """How each sheet of one source, or of all, was read, by the id of its source."""
        found: dict[int, list[SheetSummary]] = {}
        for source, name, rows, headers, account in self.database.query(
            """SELECT source_id, name, row_count,
                   (SELECT json_group_array(json_extract(value, '$.column.name')) FROM json_each(columns)),
                   coalesce(json_extract(columns, '$[0].account'), '[]')
               FROM sheets WHERE source_id = coalesce(?, source_id) ORDER BY id""",
            (source_id,),
        ):
            summary = SheetSummary(name, rows, tuple(json.loads(headers)), tuple(json.loads(account)))
            found.setdefault(source, []).append(summary)
        return found

    def domain(self, domain_id: int) -> StoredDomain:
        [row] = self.database.query("SELECT name, text, weights FROM domain_files WHERE id = ?", (domain_id,))
        return StoredDomain(*row)

    def search(self, sheet_id: int, phrase: Sequence[str], limit: int) -> list[tuple[int, str]]:
        """Positions and values, of the columns that are not listed, that hold these terms in a row."""
        index = f"sheet_{sheet_id}_values"
        quoted = '"' + " ".join(phrase).replace('"', '""') + '"'
        return self.database.query(f"SELECT position, value FROM {index}(?) LIMIT ?", (quoted, limit))

    def count_held(self, sheet_id: int, position: int, values: Sequence[Cell]) -> int:
        """How many of the values a column has."""
        sql = f"SELECT count(*) FROM json_each(?) WHERE value IN (SELECT c{position} FROM sheet_{sheet_id})"
        return int(self.database.query(sql, (json.dumps(values),))[0][0])


def _put_sheet(
    connection: sqlite3.Connection, source_id: int, sheet: Sheet, index_terms: Callable[[str], str]
) -> None:
    row_count = len(sheet.cells[0])
    sheet_id = connection.execute(
        "INSERT INTO sheets (source_id, name, row_count, columns) VALUES (?, ?, ?, '')",
        (source_id, sheet.name, row_count),
    ).lastrowid
    # No header becomes SQL here: columns are named by their position.
    table, names = f"sheet_{sheet_id}", [f"c{position}" for position in range(len(sheet.columns))]
    connection.execute(f"CREATE TABLE {table} ({', '.join(names)})")
    connection.executemany(
        f"INSERT INTO {table} VALUES ({', '.join('?' * len(names))})", zip(*sheet.cells, strict=True)
    )
    profiles = []
    for position, (column, cells) in enumerate(zip(sheet.columns, sheet.cells, strict=True)):
        values = [value for value in dict.fromkeys(cells) if value is not None]
        kept = values if len(values) <= MAX_LISTED_VALUES else values[:: len(values) // SAMPLE_VALUES]
        profiles.append(StoredColumn(column, len(values), row_count - cells.count(None), tuple(kept)))
        if row_count >= MIN_ROWS_TO_INDEX:
            connection.execute(f"CREATE INDEX {table}_by_{position} ON {table} (c{position})")
        if column.type is CellType.TEXT and kept is not values:
            connection.execute(
                f"CREATE VIRTUAL TABLE IF NOT EXISTS {table}_values "
                "USING fts5(terms, position UNINDEXED, value UNINDEXED, columnsize = 0)"
            )
            texts = (text for text in map(str, values) if len(text) <= MAX_NAME_CHARACTERS)
            connection.executemany(
                f"INSERT INTO {table}_values VALUES (?, ?, ?)",
                ((index_terms(text), position, text) for text in texts),
            )
    connection.execute(f"ANALYZE {table}")
    described = list(map(asdict, profiles))
    described[0]["account"] = sheet.account
    connection.execute("UPDATE sheets SET columns = ? WHERE id = ?", (json.dumps(described), sheet_id))


def _loaded(profile: dict[str, Any]) -> StoredColumn:
    about = profile["column"]
    references = tuple(about["references"]) if about["references"] else None
    column = Column(**about | {"type": CellType(about["type"]), "references": references})
    return StoredColumn(column, profile["distinct"], profile["filled"], tuple(profile["values"]))
