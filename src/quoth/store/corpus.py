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
        ("language", "U8"),
        ("has_words", bool),
        ("is_slides", bool),
        ("is_ready", bool),
        ("is_published", bool),
    ]
)
_WORDLESS = ", ".join(f"'{kind}'" for kind in Kind if not kind.has_words)


@dataclass(frozen=True, slots=True, eq=False)
class Corpus:
    rows: NDArray[Any]
    is_scoped: bool = False
    """Somebody chose these sources, so they are searched exactly."""

    @classmethod
    def of(cls, database: Database) -> Self:
        """Every source, and every screen that shows words."""
        rows = database.query(
            f"""SELECT own.id, file.id, coalesce(own.language, ''), own.kind NOT IN ({_WORDLESS}),
                own.kind = '{Kind.SLIDES}', file.state = '{State.READY}', file.published
            FROM sources AS own JOIN sources AS file ON file.id = coalesce(own.shown_in, own.id)
            WHERE own.shown_in IS NULL OR own.language IS NOT NULL ORDER BY own.id"""
        )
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

    def quotable(self) -> Self:
        return self._where(self.rows["is_ready"] & self.rows["has_words"])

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
        """The table and domain files that can be asked."""
        return list(map(int, self.ids[self.rows["is_ready"] & ~self.rows["has_words"]]))

    def searched(self) -> tuple[int, int] | None:
        """How many sources are ready, and how many there are, unless all are."""
        is_ready = self.rows["is_ready"][self.rows["id"] == self.rows["file"]]
        return None if is_ready.all() else (int(is_ready.sum()), len(is_ready))

    def _split(self, mask: NDArray[np.bool_]) -> tuple[Self, Self]:
        return self._where(mask), self._where(~mask)

    def _where(self, mask: NDArray[np.bool_]) -> Self:
        return self if mask.all() else replace(self, rows=self.rows.compress(mask))
