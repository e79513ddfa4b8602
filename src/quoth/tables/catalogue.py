"""The library's tables: adding them, and asking them. Nothing heavy is imported until there is one."""

import re
import threading
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from quoth.errors import SourceError, UsageError
from quoth.formats.decoding import MEGABYTE, read_text
from quoth.formats.sheets.read import read_sheets
from quoth.store import Store
from quoth.store.tables import StoredDomain
from quoth.tables import LANGUAGES
from quoth.tables.asr_vocabulary import sayable_values
from quoth.types.answer import TableAnswer
from quoth.types.sheet import SheetSummary, Workbook

if TYPE_CHECKING:
    from quoth.tables.answer import Answerer
    from quoth.tables.asr_hints import Expected
    from quoth.tables.domain.file import Domain

MAX_DOMAIN_BYTES = 2 * MEGABYTE
"""Ten thousand examples, or far more patterns than anyone writes."""
CACHED_SCOPES = 4
"""The owner's view, the class's, and a couple limited by `--in`."""

_DOMAIN_KEY = re.compile(rb"^\W*\[+\s*(relations|synonyms|joins|labels)\b", re.MULTILINE)


def is_domain_file(path: Path) -> bool:
    """Whether a .toml file is meant for Quoth, as a pyproject.toml is not."""
    try:
        with path.open("rb") as file:
            text = file.read(MAX_DOMAIN_BYTES).replace(b"\0", b"").replace(b"\r", b"\n")
        return bool(_DOMAIN_KEY.search(text))
    except OSError:
        return False


def read_domain(path: Path, encoding: str | None = None) -> "Domain":
    from quoth.tables.domain.file import parse_domain

    return parse_domain(str(path), read_text(path, encoding, limit_bytes=MAX_DOMAIN_BYTES))


class Tables:
    """Any thread may use it."""

    def __init__(self, store: Store) -> None:
        self._tables = store.tables
        self._building = threading.Lock()
        # Ids are never reused, so they are a key that stays good while lectures are added.
        self._cached = lru_cache(CACHED_SCOPES)(self._build)

    def add(self, source_id: int, path: Path, encoding: str | None = None) -> tuple[str, ...]:
        """Store a table file or a domain file in place of what the source had, and return the warnings."""
        if path.suffix.lower() == ".toml":
            return self._add_domain(source_id, read_domain(path, encoding))
        self.put(source_id, workbook := read_sheets(path, encoding))
        return workbook.warnings

    def put(self, source_id: int, workbook: Workbook) -> None:
        """Store sheets in place of those that the source had."""
        from quoth.tables.schema.entries import index_terms

        self._tables.put_sheets(source_id, workbook.sheets, index_terms)

    def remove(self, source_id: int) -> None:
        self._tables.remove(source_id)

    def summaries(self) -> dict[int, list[SheetSummary]]:
        """How each sheet was read, by the id of its source."""
        return self._tables.summaries()

    def languages(self) -> tuple[str, ...]:
        return LANGUAGES if self._tables.ids(None)[0] else ()

    def values(self, sources: Collection[int] | None = None) -> Mapping[str, Sequence[str]]:
        """What people may say of each column: its header and its text values, unless they are too many."""
        with self._tables.database.reading():
            sheets = [self._tables.sheet(sheet) for sheet in self._tables.ids(sources)[0]]
        return sayable_values(
            (sheet.name, stored.column, stored.values) for sheet in sheets for stored in sheet.columns
        )

    def answer(
        self,
        question: str,
        *,
        now: datetime,
        language: str | None = None,
        sources: Collection[int] | None = None,
        after: Sequence[str] = (),
    ) -> TableAnswer | None:
        """The rows that answer the question, or None if it is probably not for the tables.

        Only `sources`, if given, have any bearing on it. `after` has the earlier questions, oldest first.
        """
        with self._tables.database.reading():
            answerer = self._answerer_of(sources)
            return answerer.answer(question, now, language, after) if answerer else None

    def expects(self, heard: str, language: str, sources: Collection[int] | None = None) -> "Expected | None":
        """What to listen for, if a spoken question may be one for the tables that was misheard."""
        with self._tables.database.reading():
            answerer = self._answerer_of(sources) if language in LANGUAGES else None
            return answerer.expects(heard, language) if answerer else None

    def answerer(self, domain: "Domain | None" = None) -> "Answerer":
        """All the tables with this domain file and no other, to draft, check or train it."""
        from quoth.tables.answer import Answerer

        with self._tables.database.reading():
            sheets = [self._tables.sheet(sheet) for sheet in self._tables.ids(None)[0]]
            if not sheets:
                raise UsageError("The library has no tables. Add one first, as in `quoth add timetable.csv`.")
            return Answerer(
                self._tables, sheets, [StoredDomain(domain.name, domain.text, None)] if domain else []
            )

    def _answerer_of(self, sources: Collection[int] | None) -> "Answerer | None":
        sheets, domains = self._tables.ids(sources)
        with self._building:
            return self._cached(sheets, domains) if sheets else None

    def _build(self, sheets: tuple[int, ...], domains: tuple[int, ...]) -> "Answerer":
        from quoth.tables.answer import Answerer

        return Answerer(
            self._tables, [*map(self._tables.sheet, sheets)], [*map(self._tables.domain, domains)]
        )

    def _add_domain(self, source_id: int, domain: "Domain") -> tuple[str, ...]:
        if not self.languages():
            raise SourceError(domain.name, "describes tables, and the library has none; add them with it")
        answerer = self.answerer(domain)
        if answerer.binding.errors:
            raise answerer.binding.errors[0]
        weights = None
        if domain.examples:
            from quoth.tables.engines.classifier import Learnt

            weights = Learnt.fit(domain.examples).to_bytes()
        self._tables.put_domain(source_id, StoredDomain(domain.name, domain.text, weights))
        return ()
