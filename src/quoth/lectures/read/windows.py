"""Windows: the best passages, widened so that an answer which runs past a passage's edge is read whole."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from quoth.types.transcript import Sentence

WORDS_BEFORE = 12
WORDS_AFTER = 24
"""The point more often follows the words that match the question than comes before them."""
MAX_WINDOW_WORDS = 190
WORDS_READ = 400
"""Reading takes most of a question's time, in proportion to this."""
MIN_WINDOWS = 3
"""So that the top three answers can be in different places."""

Place = tuple[int, int, int]
"""A source's id, a first word and an end word."""


@dataclass(frozen=True, slots=True)
class Window:
    source_id: int
    sentences: Sequence[Sentence]

    @property
    def words(self) -> range:
        return range(self.sentences[0].first_word, self.sentences[-1].end_word)

    @property
    def pieces(self) -> list[str]:
        """The sentences as a model reads them: with the punctuation that they lack."""
        return [
            sentence.text
            + ("" if not sentence.text[-1].isalnum() else "." if sentence.closing >= 0.5 else ",")
            for sentence in self.sentences
        ]

    @property
    def text(self) -> str:
        return " ".join(self.pieces)


def choose(
    ranked: Iterable[Place],
    sentences_within: Callable[[int, int, int], Sequence[Sentence]],
    at_least: int = 0,
) -> list[Window]:
    """Windows around the passages, best first and never overlapping, until enough words are read."""
    windows: list[Window] = []
    for source_id, first, end in ranked:
        enough = len(windows) >= max(MIN_WINDOWS, at_least)
        if enough and sum(len(window.words) for window in windows) >= WORDS_READ:
            break
        sentences = sentences_within(source_id, first - 2 * WORDS_BEFORE, end + WORDS_AFTER)
        sentences = [
            sentence
            for sentence in sentences
            if first - WORDS_BEFORE <= (sentence.first_word + sentence.end_word) / 2 <= end + WORDS_AFTER
        ]
        _join(windows, Window(source_id, sentences), range(first, end))
    return windows


def _join(windows: list[Window], new: Window, passage: range) -> None:
    """Add the new window, or its new sentences to one that it touches."""
    neighbours = [index for index, window in enumerate(windows) if window.source_id == new.source_id]
    if any(
        passage.start in windows[index].words and passage[-1] in windows[index].words for index in neighbours
    ):
        return
    fresh = [
        s for s in new.sentences if not any(s.first_word in windows[index].words for index in neighbours)
    ]
    if not fresh or fresh[-1].end_word - fresh[0].first_word != sum(len(s.words) for s in fresh):
        return
    added = Window(new.source_id, fresh)
    for index in neighbours:
        old = windows[index]
        touches = old.words.stop == added.words.start or added.words.stop == old.words.start
        if touches and len(old.words) + len(added.words) <= MAX_WINDOW_WORDS:
            windows[index] = Window(
                new.source_id, sorted([*old.sentences, *fresh], key=lambda s: s.first_word)
            )
            return
    windows.append(added)
