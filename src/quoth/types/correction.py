"""What correcting returns."""

from dataclasses import dataclass, field

from quoth.types.record import OPTIONAL, Record
from quoth.types.transcript import Seconds


@dataclass(frozen=True, slots=True, kw_only=True)
class Change(Record):
    """One place at which `old` became, or would become, `new`."""

    source: str
    source_id: int | None
    """None once the source has been removed, or while its file is away."""
    words: range | None
    """Positions in the transcript as it is now. None while the change does not show there: a later
    correction covers it, or its place was not found in a new transcript."""
    start: Seconds | None
    end: Seconds | None
    old: str
    new: str
    before: str = ""
    after: str = ""


@dataclass(frozen=True, slots=True)
class Correction(Record):
    """An edit, or a replacement across the course. It is undone as one. A preview has no `id`."""

    id: int | None
    """What `Library.undo` takes."""
    old: str
    new: str
    changes: tuple[Change, ...]
    held: tuple[Change, ...] = field(default=(), metadata=OPTIONAL)
    """After an undo: the later changes that cover some of its places, and still hold there."""


@dataclass(frozen=True, slots=True)
class Suggestion(Record):
    """A replacement that seems right at these places, which need not be all that have `old`."""

    old: str
    new: str
    reason: str
    """Why it is suggested, as a sentence to show."""
    changes: tuple[Change, ...]

    @property
    def places(self) -> list[tuple[int, int]]:
        """Each change's source id and first word, to pass to `Library.replace(old, new, only=places)`."""
        return [(c.source_id, c.words.start) for c in self.changes if c.source_id and c.words]
