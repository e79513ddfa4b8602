"""Words on one clock: what every reader and the recogniser produce."""

from collections.abc import Iterable
from dataclasses import dataclass, field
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
    """A caption cue, a recogniser's window or a line of code, which may well begin in mid-sentence."""
    PARAGRAPH = 2
    """A paragraph, list item or speaker's turn: no sentence runs across it."""
    HEADING = 3
    """A title, which lasts until the next paragraph or heading."""
    SLIDE = 4
    """A slide: no sentence or passage runs across it."""


class BlockKind(IntEnum):
    """What part of a document a word is in. Speech is all paragraphs."""

    PARAGRAPH = 0
    HEADING = 1
    """Also a slide's title."""
    ITEM = 2
    """Of a list. Its bullet is not kept."""
    NUMBERED_ITEM = 3
    """Its first word is its number, such as `2.` or `(b)`."""
    HEADER_ROW = 4
    ROW = 5
    """Of a table. The word `|` stands between each two cells."""
    CODE = 6
    FORMULA = 7
    """TeX on a line of its own, between `$$` and `$$`."""

    @property
    def is_row(self) -> bool:
        return self in (BlockKind.HEADER_ROW, BlockKind.ROW)


class Word(NamedTuple):
    """A run of characters without spaces, with its punctuation. Untimed text has no `start` or `end`."""

    text: str
    start: Seconds | None = None
    end: Seconds | None = None
    confidence: float | None = None
    speaker: str | None = None
    opens: Break = Break.NONE
    page: int | None = None
    """The page or slide, from 1, in a file that has them."""
    block: BlockKind = BlockKind.PARAGRAPH
    level: int = 0
    """A heading's level or an item's depth, from 1. In code, the indent of the word's line."""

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
    heading: str = field(default="", compare=False)
    """The nearest heading or slide title above it. A heading has none."""
    header: str = field(default="", compare=False)
    """For a table's row, the row that names the columns."""

    @property
    def block(self) -> BlockKind:
        return self.words[0].block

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
    def is_slides(self) -> bool:
        """Whether each page stands alone, as against prose that runs on from page to page."""
        return bool(self.words) and self.words[0].opens is Break.SLIDE

    @property
    def text(self) -> str:
        return text_of(self.words)


def clock(time: Seconds) -> str:
    """`mm:ss`, or `h:mm:ss` from the first hour on."""
    minutes, seconds = divmod(int(time), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes:02}:{seconds:02}"
