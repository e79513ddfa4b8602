"""How a caller keeps the finished windows of a recording, so that a killed run can go on."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

from quoth.types.transcript import Seconds, Word


class Heard(NamedTuple):
    """What one window gave."""

    words: tuple[Word, ...]
    language: str
    missed: tuple[tuple[Seconds, Seconds], ...] = ()
    """Stretches of speech that gave no words."""


class Journal(Protocol):
    """Called on the caller's thread only.

    An entry holds for one content, model, language, lexicon and `exact`.
    """

    def recall(self, path: Path) -> Mapping[int, Heard]:
        """Everything recorded for this file, by window."""

    def record(self, path: Path, window: int, heard: Heard) -> None:
        """Windows finish in no fixed order."""
