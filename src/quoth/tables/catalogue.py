"""The library's tables: adding them, and asking them."""

import re
from collections.abc import Collection
from datetime import datetime
from pathlib import Path

from quoth.answer import TableAnswer
from quoth.sources.sheets import read_sheets
from quoth.store.database import Database
from quoth.store.tables import TableStore

LANGUAGES = ("en", "it", "de", "es")

_DOMAIN_SECTION = re.compile(rb"^\W*\[+\s*(relations|synonyms|examples)\b", re.MULTILINE)


def is_domain_file(path: Path) -> bool:
    """Whether a .toml file is meant for Quoth, as a pyproject.toml is not."""
    try:
        with path.open("rb") as file:
            return bool(_DOMAIN_SECTION.search(file.read(1 << 20).replace(b"\0", b"")))
    except OSError:
        return False


class Tables:
    def __init__(self, database: Database) -> None:
        self._store = TableStore(database)

    def add(self, source_id: int, path: Path, encoding: str | None = None) -> tuple[str, ...]:
        workbook = read_sheets(path, encoding)
        self._store.put_sheets(source_id, workbook.sheets, str.lower)
        return workbook.warnings

    def remove(self, source_id: int) -> None:
        self._store.remove(source_id)

    def languages(self) -> tuple[str, ...]:
        return LANGUAGES if self._store.ids(None)[0] else ()

    def answer(
        self,
        question: str,
        *,
        now: datetime,
        language: str | None = None,
        sources: Collection[int] | None = None,
    ) -> TableAnswer | None:
        return None
