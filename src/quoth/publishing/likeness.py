"""Whether new content is another version of what a source held, or something else."""

from collections.abc import Iterable, Sequence
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple, Self

from quoth.language.terms import tokens
from quoth.publishing.marks import lists_marks
from quoth.store import Store
from quoth.types.source import Kind, Source

MIN_SHARED = 0.4
"""Of the shorter text's pairs of words. Two lectures of one course share up to a third."""
MIN_SHARED_OF_NEW = 0.1
"""A text that has grown more than tenfold is mostly something that nobody has published."""
MAX_ROWS = 5000
"""Of each sheet, that are compared."""


class Gist(NamedTuple):
    """As much of a file's content as comparing it needs."""

    text: str
    headers: frozenset[str] = frozenset()
    """The words of a table file's headers."""

    @classmethod
    def of_sheets(cls, sheets: Iterable[tuple[Sequence[str], Iterable[Sequence[object]]]]) -> Self:
        """From each sheet's headers and rows."""
        lines, headers = list[Sequence[object]](), list[str]()
        for names, rows in sheets:
            headers += tokens(" ".join(names))
            lines += [names, *islice(rows, MAX_ROWS)]
        cells = (str(cell) for line in lines for cell in line if cell is not None)
        return cls(" | ".join(cells), frozenset(headers))

    @classmethod
    def stored(cls, store: Store, source: Source) -> Self:
        if source.kind is Kind.TABLE:
            return cls.of_sheets(store.overview.sheets(source.id, MAX_ROWS))
        return cls(store.words.text(source.id))

    @classmethod
    def read(cls, file: Path, kind: Kind) -> Self:
        """Raises SourceError."""
        from quoth.formats.sheets.read import read_sheets
        from quoth.formats.transcripts import read_transcript

        if kind is not Kind.TABLE:
            return cls(read_transcript(file).text)
        sheets = read_sheets(file).sheets
        return cls.of_sheets(
            ([c.name for c in each.columns], zip(*each.cells, strict=True)) for each in sheets
        )

    def is_like(self, new: "Gist") -> bool:
        """Whether `new` is this again, edited, cut, added to or exported anew."""
        before, after = tokens(self.text), tokens(new.text)
        if self.headers and new.headers:  # Rows and columns may be in any order.
            cells = _shared(set(before) - self.headers, set(after) - new.headers)
            return len(self.headers & new.headers) / len(self.headers) + cells > 1
        pairs, new_pairs = set(pairwise(["", *before])), set(pairwise(["", *after]))
        has_not_swollen = len(pairs & new_pairs) >= MIN_SHARED_OF_NEW * len(new_pairs)
        return has_not_swollen and _shared(pairs, new_pairs) >= MIN_SHARED


def why_hidden_again(old: Gist, new: Gist, name: str, *, compare: bool = True) -> str | None:
    """Why a published source must not stay so with its new content. None if it may."""
    if lists_marks(new.text, name) and not lists_marks(old.text, name):
        return "it now looks like a list of people with marks"
    if compare and old.text and not old.is_like(new):
        return "its content has become something else"
    return None


def _shared(one: set[str] | set[tuple[str, str]], other: set[str] | set[tuple[str, str]]) -> float:
    return len(one & other) / max(min(len(one), len(other)), 1)
