"""A set of sources as a few columns, so that a question need not list ten thousand of them one by one."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from quoth.store.database import Database
from quoth.types.source import Kind, State

_COLUMNS = np.dtype(
    [
        ("id", np.int64),
        ("file", np.int64),  # For a screen, its recording.
        ("content", np.int64),  # The same for copies of one file.
        ("language", "U8"),
        ("has_words", bool),
        ("has_rows", bool),
        ("is_slides", bool),
        ("is_ready", bool),
        ("is_published", bool),
        ("standing", np.int8),  # Of copies, the one that is highest in this is quoted.
    ]
)
_WORDLESS = ", ".join(f"'{kind}'" for kind in Kind if not kind.has_words)
_ROWS = f"""
SELECT own.id, file.id, coalesce(own.digest, own.id) || (own.shown_in IS NULL),
    coalesce(own.language, ''), own.kind NOT IN ({_WORDLESS}),
    own.kind IN ({_WORDLESS}) OR own.id IN (SELECT source_id FROM sheets), own.kind = '{Kind.SLIDES}',
    file.state = '{State.READY}', file.published AND file.state != '{State.FAILED}',
    4 * (own.id IN (SELECT source_id FROM edits)) + 2 * (file.kind = '{Kind.RECORDING}') + (file.url NOT NULL)
FROM sources AS own JOIN sources AS file ON file.id = coalesce(own.shown_in, own.id)
WHERE file.state != '{State.AWAY}' AND (own.shown_in IS NULL OR own.language IS NOT NULL) ORDER BY own.id
"""


@dataclass(frozen=True, slots=True, eq=False)
class Corpus:
    """Some sources, in the order of their ids. Each call that narrows it gives a new one."""

    rows: NDArray[Any]
    is_scoped: bool = False
    """Somebody chose these sources, so they are searched exactly."""

    @classmethod
    def of(cls, database: Database) -> Self:
        """Every source that is not away, and every screen that shows words."""
        first: dict[str, int] = {}
        rows = [(*row[:2], first.setdefault(row[2], row[0]), *row[3:]) for row in database.query(_ROWS)]
        return cls(np.array(rows, _COLUMNS))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def ids(self) -> NDArray[np.int64]:
        """Ascending."""
        return np.ascontiguousarray(self.rows["id"])

    def among(self, source_ids: Collection[int]) -> Self:
        """These sources, with their screens."""
        return replace(self._where(np.isin(self.rows["file"], list(source_ids))), is_scoped=True)

    def published(self) -> Self:
        return self._where(self.rows["is_published"])

    def with_words(self) -> Self:
        """Those whose words are ready."""
        return self._where(self.rows["is_ready"] & self.rows["has_words"])

    def quotable(self) -> Self:
        """Those whose words are ready, with one of each content. Narrow a corpus before this, not after."""
        return self.with_words()._without_copies()

    def by_slides(self) -> tuple[Self, Self]:
        """Slides and screens, and the rest."""
        return self._split(self.rows["is_slides"])

    def by_language(self, language: str) -> tuple[Self, Self]:
        """Those in the language, and the rest."""
        return self._split(self.rows["language"] == language)

    def languages(self) -> list[str]:
        """Commonest first."""
        counts, left = {}, self.rows["language"]
        while len(left):  # There are few, and sorting strings is slow.
            others = left != left[0]
            counts[str(left[0])], left = len(left) - others.sum(), left[others]
        return sorted(counts, key=lambda language: -counts[language])

    def tables(self) -> list[int]:
        """The tables, documents with tables and domain files that can be asked, with one of each content."""
        ready = self._where(self.rows["is_ready"] & self.rows["has_rows"])
        return list(map(int, ready._without_copies().ids))

    def searched(self) -> tuple[int, int] | None:
        """How many sources are ready, and how many there are, unless all are."""
        is_ready = self.rows["is_ready"][self.rows["id"] == self.rows["file"]]
        return None if is_ready.all() else (int(is_ready.sum()), len(is_ready))

    def _without_copies(self) -> Self:
        if (self.rows["content"] == self.rows["id"]).all():
            return self
        order = np.argsort(-self.rows["standing"], kind="stable")
        _, best = np.unique(self.rows["content"][order], return_index=True)
        return replace(self, rows=self.rows[np.sort(order[best])])

    def _split(self, mask: NDArray[np.bool_]) -> tuple[Self, Self]:
        return self._where(mask), self._where(~mask)

    def _where(self, mask: NDArray[np.bool_]) -> Self:
        return self if mask.all() else replace(self, rows=self.rows.compress(mask))
