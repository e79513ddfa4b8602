"""The paper's three lengths of passage, all of whole sentences."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from random import Random

from quoth.lectures.matchlstm.settings import Length
from quoth.lectures.read.windows import Window
from quoth.types.transcript import Seconds, Sentence


def _middle(sentence: Sentence) -> float:
    return (sentence.first_word + sentence.end_word) / 2


def cut_at(text: Window, positions: Sequence[float]) -> list[Window]:
    """Cut at the sentence boundary nearest to each position. A part may be empty."""
    cuts = [0, *(bisect_left(text.sentences, at, key=_middle) for at in positions), len(text.sentences)]
    return [Window(text.source_id, text.sentences[first:end]) for first, end in pairwise(cuts)]


def pseudo_passages(text: Window, size: int = Length.WINDOW.words) -> list[Window]:
    """Equal parts of about `size` words, so that no stub is left over at the end."""
    count = max(round(len(text.words) / size), 1)
    positions = [text.words.start + len(text.words) * part / count for part in range(1, count)]
    return [part for part in cut_at(text, positions) if part.sentences]


def short_passages(text: Window, slide_changes: Sequence[Seconds] = ()) -> list[Window]:
    """What is said over each slide, where the slides change."""
    starts = [word.start or 0 for sentence in text.sentences for word in sentence.words]
    positions = [text.words.start + bisect_left(starts, time) for time in slide_changes]
    by_slide = [part for part in cut_at(text, positions) if part.sentences]
    return by_slide if len(by_slide) > 1 else pseudo_passages(text, Length.SHORT.words)


def holding(text: Window, words: range) -> Window:
    """The sentences that hold any of these words."""
    first = bisect_right(text.sentences, words.start, key=lambda sentence: sentence.end_word)
    end = bisect_left(text.sentences, words.stop, key=lambda sentence: sentence.first_word)
    return Window(text.source_id, text.sentences[first:end])


def around(text: Window, words: range, size: int, random: Random) -> Window:
    """About `size` words that hold all of `words`, at a random offset: position must be no clue."""
    core = holding(text, words).words
    spare = max(size - len(core), 0)
    first = core.start - random.randint(0, spare)
    first = max(min(first, text.words.stop - len(core) - spare), text.words.start)
    return cut_at(text, [first, first + len(core) + spare])[1]
