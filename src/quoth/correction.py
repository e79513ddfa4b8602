"""What correcting returns."""

from dataclasses import dataclass
from typing import Any

from quoth.transcript import Seconds


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    """One place at which `old` became, or would become, `new`."""

    source: str
    source_id: int | None
    """None once the source has been removed."""
    words: range | None
    """Positions in the transcript as it is now. None while the change does not show there: a later
    correction covers it, or its place was not found in a new transcript."""
    start: Seconds | None
    end: Seconds | None
    old: str
    new: str
    before: str = ""
    after: str = ""

    def to_json(self) -> dict[str, Any]:
        return {
            "source": self.source,
            "source_id": self.source_id,
            "words": None if self.words is None else [self.words.start, self.words.stop],
            "start": self.start,
            "end": self.end,
            "old": self.old,
            "new": self.new,
            "before": self.before,
            "after": self.after,
        }


@dataclass(frozen=True, slots=True)
class Correction:
    """An edit, or a replacement across the course. It is undone as one. A preview has no `id`."""

    id: int | None
    old: str
    new: str
    changes: tuple[Change, ...]

    def to_json(self) -> dict[str, Any]:
        changes = [change.to_json() for change in self.changes]
        return {"id": self.id, "old": self.old, "new": self.new, "changes": changes}


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A replacement that seems right at these places, which need not be all that have `old`."""

    old: str
    new: str
    reason: str
    changes: tuple[Change, ...]

    @property
    def places(self) -> list[tuple[int, int]]:
        """For `Library.replace(old, new, only=places)`."""
        return [(c.source_id, c.words.start) for c in self.changes if c.source_id and c.words]

    def to_json(self) -> dict[str, Any]:
        changes = [change.to_json() for change in self.changes]
        return {"old": self.old, "new": self.new, "reason": self.reason, "changes": changes}
