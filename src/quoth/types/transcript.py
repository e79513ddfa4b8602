"""Words on one clock: what every reader and the recogniser produce."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

Seconds = float
"""Time as the player shows it."""

DOUBTFUL_BELOW = 0.5
"""A recogniser's confidence, under which a word is marked for checking. Most such words are wrong."""


class Break(IntEnum):
    """What a word opens in its source."""

    NONE = 0
    CUE = 1
    """A caption cue or a recogniser's window, which may well begin in mid-sentence."""
    PARAGRAPH = 2
    """A paragraph, list item or speaker's turn: no sentence runs across it."""
    HEADING = 3
    """A title, which lasts until the next paragraph or heading."""
    SLIDE = 4
    """A slide: no sentence or passage runs across it."""


class Word(NamedTuple):
    """A run of characters without spaces, with its punctuation. Untimed text has no `start` or `end`."""

    text: str
    start: Seconds | None = None
    end: Seconds | None = None
    confidence: float | None = None
    speaker: str | None = None
    opens: Break = Break.NONE
    page: int | None = None
    """Of a slide file, from 1."""

    @property
    def is_doubtful(self) -> bool:
        return self.confidence is not None and self.confidence < DOUBTFUL_BELOW


def text_of(words: Iterable[Word]) -> str:
    return " ".join(word.text for word in words)


@dataclass(frozen=True, slots=True)
class Sentence:
    """One speaker's sentence or, in speech without punctuation, a clause: what quotes are made of."""

    words: tuple[Word, ...]
    first_word: int
    """Its position in the transcript."""
    opening: float = 1.0
    closing: float = 1.0
    """How likely it is that a sentence really begins, and really ends, where this does."""

    @property
    def text(self) -> str:
        return text_of(self.words)

    @property
    def end_word(self) -> int:
        return self.first_word + len(self.words)


def words_of(sentences: Iterable[Sentence]) -> tuple[Word, ...]:
    return tuple(word for sentence in sentences for word in sentence.words)


@dataclass(frozen=True, slots=True)
class Transcript:
    """A source's words in order, with `warnings` for whatever could not be read or heard."""

    words: tuple[Word, ...]
    language: str | None = None
    duration: Seconds | None = None
    warnings: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return text_of(self.words)


def clock(time: Seconds) -> str:
    """`mm:ss`, or `h:mm:ss` from the first hour on."""
    minutes, seconds = divmod(int(time), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes:02}:{seconds:02}"
