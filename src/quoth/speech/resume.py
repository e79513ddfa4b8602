"""How a caller keeps the finished windows of a recording, so that a killed run can go on."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

from quoth.types.transcript import BlockKind, Break, Seconds, Word


class Heard(NamedTuple):
    """What one window gave."""

    words: tuple[Word, ...]
    language: str
    """The recording's."""
    missed: tuple[tuple[Seconds, Seconds], ...] = ()
    """Stretches of speech that gave no words."""
    switches: tuple[tuple[Seconds, Seconds, str], ...] = ()
    """Stretches in another language, with its code."""

    def to_json(self) -> str:
        """What `from_json` reads."""
        return json.dumps(self)

    @classmethod
    def from_json(cls, saved: str) -> "Heard":
        """The window that `to_json` wrote."""
        fields, language, *stretches = json.loads(saved)
        plain = (Word(*each) for each in fields)
        words = tuple(word._replace(opens=Break(word.opens), block=BlockKind(word.block)) for word in plain)
        return cls(words, language, *(tuple(map(tuple, each)) for each in stretches))


class Journal(Protocol):
    """Called on the caller's thread only.

    An entry holds for one content, model, language, lexicon and `exact`.
    """

    def recall(self, path: Path) -> Mapping[int, Heard]:
        """Everything recorded for this file, by window."""

    def record(self, path: Path, window: int, heard: Heard) -> None:
        """Windows finish in no fixed order."""
