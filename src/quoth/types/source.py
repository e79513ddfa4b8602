"""What the library knows about each file that was added."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from quoth.errors import SourceError
from quoth.types.fingerprint import digest_while, stamp_of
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
    AWAY = "away"
    """Its file has gone. It is in no list, and waits with its publishing, link and corrections."""


@dataclass(frozen=True, slots=True)
class Source(Record):
    """A place on disk: one file, or a recording with its captions. Its content is what is there now."""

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
    edition: int = 0
    """It rises whenever the source's words or rows change."""
    shown_in: int | None = field(default=None, metadata=NOT_IN_JSON)
    """For the words on a video's screen, which the library keeps apart: the id of the recording."""
    hidden_by_lms: bool = field(default=False, metadata=NOT_IN_JSON)
    """It came in a course export, in which students could not see it."""
    stamp: str | None = field(default=None, metadata=NOT_IN_JSON, repr=False, compare=False)
    digest: str | None = field(default=None, metadata=NOT_IN_JSON, repr=False, compare=False)
    """Of the files that its stored words or rows came from."""
    encoding: str | None = field(default=None, metadata=NOT_IN_JSON, repr=False, compare=False)
    """That which was given when it was read."""
    length: Seconds | None = field(default=None, metadata=NOT_IN_JSON, repr=False, compare=False)
    """Of a recording's own file, which its captions may not fill."""

    @property
    def is_curated(self) -> bool:
        """Somebody has corrected, published or linked it, which no file could give back."""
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

    @property
    def is_as_read(self) -> bool:
        """Whether its file is there, and still the one that the library read. Only then is it shown."""
        try:
            now, then = stamp_of(self.path), self.stamp or ""
            if now in then:
                return True
            if self.kind is not Kind.RECORDING:
                return digest_while(self.path, now) == self.digest
        except OSError:
            return False
        # A copy has other times. A recording takes too long to read through, so its size must do.
        name_and_size = now.rsplit(":", 2)[0]
        return f"{name_and_size}:" in then or f"{self.path.name}:" not in then


@dataclass(frozen=True, slots=True)
class HeldBack(Record):
    """A source that is kept from a class, and why."""

    source: Source
    reason: str
    """The end of a sentence about it, such as "it is a table"."""


@dataclass(frozen=True, slots=True)
class PublishReport(Record):
    """What one `publish` did, or would do."""

    changed: tuple[Source, ...] = ()
    """The sources that a class now sees and did not, or the other way round."""
    held: tuple[HeldBack, ...] = ()
    """Sources that stay hidden until they are named by themselves."""
    cautions: tuple[HeldBack, ...] = ()
    """Sources that were published only because they were named."""


@dataclass(frozen=True, slots=True)
class AddReport:
    """What one `add` did."""

    added: tuple[Source, ...] = ()
    unchanged: tuple[Source, ...] = ()
    """Sources whose content is what it was, even if they were renamed or moved."""
    failed: tuple[SourceError, ...] = ()
    passed_over: Mapping[Path, str] = field(default_factory=dict)
    """The files that were not read, each with its kind, such as "pictures"."""
    removed: tuple[Source, ...] = ()
    """Sources whose files have left the folders, or have become part of another source."""
    missing: tuple[Source, ...] = ()
    """Sources whose files have left, and that wait for them. Only a recording goes on being quoted."""
    slides_read: tuple[Source, ...] = ()
    """Recordings on whose screen words were found."""
    hidden: tuple[HeldBack, ...] = ()
    """Sources that were published and no longer are, as their content has become something else."""

    @property
    def skipped(self) -> tuple[Path, ...]:
        """The paths of `passed_over`."""
        return tuple(self.passed_over)


@dataclass(frozen=True, slots=True)
class CheckReport:
    """What one `check` found, a sentence for each thing."""

    repaired: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()
    """What is still wrong, and what to do about it."""
