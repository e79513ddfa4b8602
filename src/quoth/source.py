"""What the library knows about each file that was added."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from quoth.errors import SourceError
from quoth.transcript import Seconds


class Kind(StrEnum):
    RECORDING = "recording"
    CAPTIONS = "captions"
    TEXT = "text"
    TABLE = "table"
    DOMAIN = "domain"


class State(StrEnum):
    PENDING = "pending"
    READY = "ready"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Source:
    """One file, or a recording together with the captions beside it."""

    id: int
    name: str
    """The path from the folder that was added, such as `lectures/week3/sampling.mp4`."""
    path: Path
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

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "source": self.name,
            "kind": self.kind.value,
            "state": self.state.value,
            "language": self.language,
            "duration": self.duration,
            "warnings": list(self.warnings),
            "error": self.error,
            "model": self.model,
            "url": self.url,
            "published": self.published,
        }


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
    """Recordings that have left the folders. Their words are kept."""
