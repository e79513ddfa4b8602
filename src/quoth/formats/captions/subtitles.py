"""Words into subtitles that are easy to read: where cues and lines break, and how long each is shown."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from quoth.formats.documents.prose import ends_in_stop
from quoth.types.transcript import Break, Seconds

LINE_CHARACTERS = 42
# Shorter cues flash by, and longer ones get read twice.
MIN_CUE_SECONDS, MAX_CUE_SECONDS = 1.0, 7.0
# A cue stays on into a silence until it can have been read at this rate.
READING_CHARACTERS_PER_SECOND = 17
# A breath is a good place to break; no cue stays on through a silence.
BREATH_SECONDS, SILENCE_SECONDS = 0.3, 1.5

# Costs of a break, in one arbitrary unit: only their order and rough ratios matter.
_AFTER_SENTENCE, _AFTER_CLAUSE, _BEFORE_PHRASE, _ANYWHERE, _INSIDE_PHRASE = 0.0, 1.0, 3.0, 6.0, 12.0
# Costs of a cue: for being one more, for each second too short, and for a stop anywhere in it but between
# two lines that are whole sentences.
_PER_CUE, _PER_MISSING_SECOND, _PER_BURIED_STOP = 3.0, 12.0, 5.0
# A break between lines matters less than one between cues; uneven lines cost this much a character.
_LINE_BREAK_WEIGHT, _PER_UNEVEN_CHARACTER = 0.6, 0.04

# Words that lean on the next one, in English, Italian, German and Spanish.
_ARTICLE_WORDS = """a an the my your our their its every each very i we they il lo la gli le un una uno
    der die das den dem ein eine einen einem einer el los las dr. prof. mr. mrs. ms. e.g. i.e."""
_OPENER_WORDS = """and but or so because if when while which who that where than to of in on at for with from
    by into as e ma che perché se quando di da con per su del della und aber oder weil wenn dass mit von zu
    für auf y pero que porque si cuando de en para por"""
_ARTICLES, _PHRASE_OPENERS = frozenset(_ARTICLE_WORDS.split()), frozenset(_OPENER_WORDS.split())


class Piece(NamedTuple):
    """A word as it will be written, which must fit on a line."""

    text: str
    start: Seconds
    end: Seconds
    speaker: str | None
    opens: Break


class Subtitle(NamedTuple):
    start: Seconds
    end: Seconds
    lines: list[str]
    speaker: str | None


def lay_out(pieces: Sequence[Piece], duration: Seconds | None) -> list[Subtitle]:
    """Subtitles in order, none overlapping the next."""
    cues = [cue for run in _runs(pieces) for cue in _Run(run).subtitles()]
    shown: list[Subtitle] = []
    for cue, following in zip(cues, [*cues[1:], None], strict=False):
        start = max(cue.start, shown[-1].end) if shown else cue.start
        reading = max(MIN_CUE_SECONDS, len(" ".join(cue.lines)) / READING_CHARACTERS_PER_SECOND)
        end = min(max(cue.end, start + reading), start + MAX_CUE_SECONDS)
        if following or duration:
            end = min(end, following.start if following else max(duration or 0, cue.end))
        # Players drop a cue that lasts no time.
        shown.append(cue._replace(start=start, end=round(max(end, start + 0.002), 3)))
    return shown


def _runs(pieces: Sequence[Piece]) -> Iterator[Sequence[Piece]]:
    """The stretches that no cue may reach out of."""
    first = 0
    for at, (before, piece) in enumerate(pairwise(pieces), 1):
        is_turn = piece.opens >= Break.PARAGRAPH or piece.speaker != before.speaker
        if is_turn or piece.start - before.end >= SILENCE_SECONDS:
            yield pieces[first:at]
            first = at
    if pieces:
        yield pieces[first:]


def ends_sentence(text: str) -> bool:
    return ends_in_stop(text) and text.lower() not in _ARTICLES


def _break_cost(before: Piece, after: Piece) -> float:
    if ends_sentence(before.text):
        return _AFTER_SENTENCE
    if before.text[-1] in ",;:—–，、" or before.text.endswith("--"):
        return _AFTER_CLAUSE
    if before.text.lower() in _ARTICLES or before.text.lower() in _PHRASE_OPENERS:
        return _INSIDE_PHRASE
    if after.start - before.end >= BREATH_SECONDS:
        return _AFTER_CLAUSE
    # "Of" binds to the word before it as tightly as to the one after.
    return _BEFORE_PHRASE if after.text.lower() in _PHRASE_OPENERS and after.text != "of" else _ANYWHERE


class _Run:
    """Finds the cheapest breaks for a whole stretch, since filling each cue in turn leaves stray words."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._pieces = pieces
        self._costs = [0.0, *(_break_cost(*pair) for pair in pairwise(pieces)), 0.0]
        self._offsets = [0, *accumulate(len(piece.text) + 1 for piece in pieces)]
        self._stops = [0, *accumulate(ends_sentence(piece.text) for piece in pieces)]

    def subtitles(self) -> list[Subtitle]:
        # For each end: the least cost up to it, where its last cue starts, and where that cue's line breaks.
        best = [(0.0, 0, 0)]
        for end in range(1, len(self._pieces) + 1):
            best.append(min((best[first][0] + cost, first, fold) for cost, first, fold in self._cues_to(end)))
        cues = []
        end = len(self._pieces)
        while end:
            _, first, fold = best[end]
            halves = (self._pieces[first:fold], self._pieces[fold:end])
            lines = [" ".join(piece.text for piece in half) for half in halves if half]
            opener = self._pieces[first]
            cues.append(Subtitle(opener.start, self._pieces[end - 1].end, lines, opener.speaker))
            end = first
        return cues[::-1]

    def _cues_to(self, end: int) -> Iterator[tuple[float, int, int]]:
        for first in reversed(range(end)):
            seconds = self._pieces[end - 1].end - self._pieces[first].start
            layout = self._fold(first, end)
            if layout is None or (seconds > MAX_CUE_SECONDS and end - first > 1):
                return
            cost, fold = layout
            is_two_sentences = fold < end and not (
                self._costs[first] or self._costs[fold] or self._costs[end]
            )
            buried = self._stops[end - 1] - self._stops[first] - is_two_sentences
            cost += _PER_CUE + self._costs[end] + _PER_BURIED_STOP * buried
            yield cost + _PER_MISSING_SECOND * max(0.0, MIN_CUE_SECONDS - seconds), first, fold

    def _fold(self, first: int, end: int) -> tuple[float, int] | None:
        """The cost and place of the best line break, or None if two lines are too few."""
        left, right = self._offsets[first], self._offsets[end]
        if right - left - 1 <= LINE_CHARACTERS or end - first == 1:
            return 0.0, end
        offsets, best = self._offsets, None
        fold = bisect_left(offsets, right - 1 - LINE_CHARACTERS, first + 1, end)  # The lower line fits.
        while fold < end and offsets[fold] - left - 1 <= LINE_CHARACTERS:
            unevenness = abs(2 * offsets[fold] - left - right)
            cost = _LINE_BREAK_WEIGHT * self._costs[fold] + _PER_UNEVEN_CHARACTER * unevenness
            if best is None or cost < best[0]:
                best = cost, fold
            fold += 1
        return best
