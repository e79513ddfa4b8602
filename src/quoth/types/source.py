"""What the library knows about each file that was added."""

from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from quoth.errors import SourceError
from quoth.types.record import NOT_IN_JSON, Record
from quoth.types.transcript import Seconds


class Kind(StrEnum):
    """What a source's file is."""

    RECORDING = "recording"
    CAPTIONS = "captions"
    TEXT = "text"
    SLIDES = "slides"
    TABLE = "table"
    DOMAIN = "domain"

    @property
    def has_words(self) -> bool:
        return self not in (Kind.TABLE, Kind.DOMAIN)


class State(StrEnum):
    """How far adding a source has got. Only a source that is ready is searched."""

    PENDING = "pending"
    READY = "ready"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Source(Record):
    """One file, or a recording together with the captions beside it."""

    id: int
    name: str = field(metadata={"key": "source"})
    """The path from the folder that was added, such as `lectures/week3/sampling.mp4`."""
    path: Path = field(metadata=NOT_IN_JSON)
    kind: Kind
    state: State
    language: str | None = None
    duration: Seconds | None = None
    warnings: tuple[str, ...] = ()
    error: str | None = None
    model: str | None = None
    """The recogniser that heard the words; None where they were read from a file."""
    url: str | None = None
    """Where the video is hosted, if elsewhere."""
    published: bool = False
    corrections: int = 0
    """How many places in it somebody has corrected."""
    shown_in: int | None = field(default=None, metadata=NOT_IN_JSON)
    """For the words on a video's screen, which the library keeps apart: the id of the recording."""

    @property
    def is_curated(self) -> bool:
        """Somebody has corrected, published or linked it, so it is no mere copy of another source."""
        return bool(self.corrections or self.published or self.url)

    @property
    def is_written(self) -> bool:
        """Slides and notes, as against a record of speech. Text with times is a transcript."""
        return self.kind is Kind.SLIDES or (self.kind is Kind.TEXT and self.duration is None)

    @property
    def is_missing(self) -> bool:
        """A file behind a folder that cannot be read is not missing."""
        with suppress(OSError):
            return not self.path.exists()
        return False


@dataclass(frozen=True, slots=True)
class AddReport:
    """What one `add` did."""

    added: tuple[Source, ...] = ()
    unchanged: tuple[Source, ...] = ()
    """Sources whose content the library had already, also under another name."""
    failed: tuple[SourceError, ...] = ()
    skipped: tuple[Path, ...] = ()
    """Files in the folders that are of no kind that Quoth reads, or spare captions of a recording."""
    removed: tuple[Source, ...] = ()
    """Sources whose files have left the folders, or now hold what another source has."""
    missing: tuple[Source, ...] = ()
    """Recordings and corrected sources that have left the folders. Their words are kept."""
    slides_read: tuple[Source, ...] = ()
    """Recordings on whose screen words were found."""


@dataclass(frozen=True, slots=True)
class CheckReport:
    """What one `check` found, a sentence for each thing."""

    repaired: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()
    """What is still wrong, and what to do about it."""
