"""Windows: the best passages, widened so that an answer which runs past a passage's edge is read whole."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from quoth.language.terms import tokens
from quoth.lectures.index.passages import context_of
from quoth.store.passages import Passage
from quoth.types.transcript import BlockKind, Break, Sentence

WORDS_BEFORE = 25
WORDS_AFTER = 35
"""The point more often follows the words that match the question than comes before them."""
HELD_SHARE = 0.7
"""A passage with this much of it in an earlier window needs none of its own."""
COPIED_SHARE = 0.55
"""The same for a passage of another source, by its pairs of words. Formats spell formulas differently."""
QUESTION_WORDS = 10
"""The question is read again with each window."""

_MARKS = {BlockKind.HEADING: "# ", BlockKind.ITEM: "- ", BlockKind.CODE: "` "}


@dataclass(frozen=True, slots=True)
class Window:
    """Consecutive sentences of one source."""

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

    @property
    def marked_pieces(self) -> list[str]:
        """The heading above the window, and then `pieces`, with headings, items and code marked."""
        marks = (_MARKS.get(each.block, "") if each.words[0].opens else "" for each in self.sentences)
        return [context_of(self.sentences[0]).strip(), *map(str.__add__, marks, self.pieces)]


def around(
    passages: Iterable[Passage], sentences_within: Callable[[int, int, int], Sequence[Sentence]]
) -> Iterator[tuple[int, Window]]:
    """A window for each passage that needs one, with that passage's position among them."""
    windows: list[Window] = []
    phrases: list[set[tuple[str, str]]] = []
    for rank, (source_id, first, end) in enumerate(passages):
        earlier = (window.words for window in windows if window.source_id == source_id)
        if all(min(end, w.stop) - max(first, w.start) < HELD_SHARE * (end - first) for w in earlier):
            near = sentences_within(source_id, first - 2 * WORDS_BEFORE, end + WORDS_AFTER)
            sentences = _widened(near, first, end)
            # Notes often come in several formats, and copies would share one confidence between them.
            own = _phrases(each for each in sentences if first <= each.first_word < end)
            others = (said for said, w in zip(phrases, windows, strict=True) if w.source_id != source_id)
            if sentences and all(len(own & said) <= COPIED_SHARE * len(own) for said in others):
                windows.append(Window(source_id, sentences))
                phrases.append(_phrases(sentences))
                yield rank, windows[-1]


def _phrases(sentences: Iterable[Sentence]) -> set[tuple[str, str]]:
    return set(pairwise(tokens(" ".join(each.text for each in sentences))))


def _widened(near: Sequence[Sentence], first: int, end: int) -> list[Sentence]:
    """It reaches into no other slide or section."""
    edges = [
        sentence.first_word
        for at, sentence in enumerate(near)
        if sentence.words[0].opens is Break.SLIDE
        or (sentence.words[0].opens is Break.HEADING and (not at or near[at - 1].block != BlockKind.HEADING))
    ]
    low = max([first - WORDS_BEFORE, *(edge for edge in edges if edge <= first)])
    high = min([end + WORDS_AFTER, *(edge for edge in edges if edge >= end)])
    return [each for each in near if low <= (each.first_word + each.end_word) / 2 <= high]


def first_words(windows: Iterable[tuple[int, Window]], words: int, at_least: int) -> dict[int, Window]:
    """The first windows, until there are enough of them and of their words."""
    taken = {}
    for key, window in windows:
        taken[key] = window
        words -= len(window.words) + QUESTION_WORDS
        if words <= 0 and len(taken) >= at_least:
            break
    return taken
