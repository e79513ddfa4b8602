"""A second hearing of a question that made no sense: a beam search over only the words that could.

"How many lads are still to come?" is a fine sentence to the model. Only whoever must answer it can tell that
it is not what was asked, and that "labs", which the model found a little less likely, is.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from heapq import nlargest
from typing import NamedTuple, Protocol

import numpy as np

from quoth.language.folding import unaccented
from quoth.speech.biasing.spellings import words_of
from quoth.speech.decoding import mishearing
from quoth.speech.decoding.decoder import Decoder
from quoth.speech.decoding.words import timed_words
from quoth.speech.resume import Heard
from quoth.speech.windows import Window
from quoth.types.arrays import Floats
from quoth.types.transcript import Break, text_of

MAX_QUESTION_S = 15
"""A longer question is not one for a table."""
BEAM = 8
_MARGIN = 10.0
"""In nats: how much less likely than the first hearing the second may be."""
_NAME_DISCOUNT = 0.6
"""Of the cost of a name's tokens. Much of it is the model's surprise at the name, not the sound of it."""
_CHOICES = 200
"""Of a step's tokens, the likeliest so many are tried."""
_LEAD_IN_FRAMES = 10
"""Silence put before the speech, so that the encoder's errors are not those of the first hearing."""
_MIN_NAME_LETTERS = 3
"""Fewer begin too many other words."""
_SPARE_TOKENS = 8
"""Over the first hearing's."""
_LAST_WORD = re.compile(r"[^\W\d_]*$")
_LETTERS = re.compile(r"[^\W\d_]+")


class Expectation(Protocol):
    """Words are in lower case and without accents."""

    @property
    def words(self) -> Sequence[str]:
        """Sorted. They need not be all that are known, but only these may take several tokens."""

    @property
    def names(self) -> Sequence[str]:
        """Sorted: the words of values."""

    def knows(self, word: str) -> bool: ...

    def understands(self, question: str) -> bool: ...


Listener = Callable[[str, str], Expectation | None]
"""Given what was heard and its language. None if that makes sense, or is plainly for somebody else."""


class _Path(NamedTuple):
    score: float
    """With names discounted."""
    row: int
    tokens: tuple[int, ...] = ()
    scores: tuple[float, ...] = ()
    text: str = ""
    settled: float = 0.0
    """The score before the last word, which may be unfinished."""
    pending: float = 0.0
    """The model's score for that word."""


def reheard(decoder: Decoder, window: Window, first: Heard, listener: Listener) -> Heard:
    """The likeliest hearing that the listener understands, if it is near enough to the first. Else that.

    `decoder` has `BEAM` rows.
    """
    if not first.words or window.duration > MAX_QUESTION_S:
        return first
    expected = listener(text_of(first.words), first.language)
    if not expected or mishearing.is_beyond_doubt(first.words, expected.knows):
        return first
    return _Search(decoder, window, first, expected).run()


class _Search:
    def __init__(self, decoder: Decoder, window: Window, first: Heard, expected: Expectation) -> None:
        self._vocabulary, self._expected, self._first = decoder.vocabulary, expected, first
        self._window = window.after_silence(_LEAD_IN_FRAMES)
        self._decoder = decoder
        self._floor = mishearing.score_of(first.words) - _MARGIN
        self._best = first
        self._weight = cache(self._weight_of)

    def run(self) -> Heard:
        vocabulary = self._vocabulary
        self._decoder.load(range(BEAM), self._window, self._first.language)
        for token in self._decoder.prompts(0, self._first.language)[-1]:
            scores = self._decoder.step({0: token})
        paths = [_Path(0.0, 0)]
        for _ in range(len(vocabulary.encode(f" {text_of(self._first.words)}")) + _SPARE_TOKENS):
            # Paths that differ only in capitals and commas would fill the beam.
            longer = sorted(each for path in paths for each in self._extended(path, scores[path.row]))
            distinct = {(*words_of(path.text), path.text[-1:].isalnum()): path for path in longer}
            if not (paths := nlargest(BEAM, (p for p in distinct.values() if p.score > self._floor))):
                break
            self._decoder.branch([path.row for path in paths])
            paths = [path._replace(row=row) for row, path in enumerate(paths)]
            scores = self._decoder.step({path.row: path.tokens[-1] for path in paths})
        return self._best

    def _extended(self, path: _Path, scores: Floats) -> Iterator[_Path]:
        end = self._vocabulary.end
        possible = np.flatnonzero(scores[: end + 1] > (self._floor - path.score) / _NAME_DISCOUNT)
        if len(possible) > _CHOICES:
            possible = possible[np.argpartition(scores[possible], -_CHOICES)[-_CHOICES:]]
        word = _last_word(path.text)
        finished = self._weight(word, True)
        for token, score in zip(possible.tolist(), scores[possible].tolist(), strict=True):
            piece = "" if token == end else self._vocabulary.piece(token)
            settled, pending = path.settled, path.pending + score
            if not piece[:1].isalpha():
                if not finished:
                    continue
                settled, pending = settled + finished * path.pending, score
            if token == end:
                self._finish(path, settled + score)
            elif (
                piece == (last := _last_word(piece)) or piece[1:] == last or not _LETTERS.search(piece)
            ) and (weight := self._weight(word + piece if piece == last else last, False)):
                tokens, own = (*path.tokens, token), (*path.scores, score)
                yield _Path(
                    settled + weight * pending, path.row, tokens, own, path.text + piece, settled, pending
                )

    def _weight_of(self, written: str, is_whole: bool) -> float:
        """Of a word's cost. 0 if it is not expected, or cannot become so."""
        word = unaccented(written.lower())
        if len(word) >= _MIN_NAME_LETTERS and _holds(self._expected.names, word, is_whole=is_whole):
            return _NAME_DISCOUNT
        return float(
            not word or self._expected.knows(word) or _holds(self._expected.words, word, is_whole=is_whole)
        )

    def _finish(self, path: _Path, score: float) -> None:
        if score > self._floor and path.tokens and self._expected.understands(path.text):
            starts = self._decoder.starts(path.row, len(path.tokens), len(path.tokens))
            opening, *others = timed_words(path.tokens, path.scores, starts, self._window, self._vocabulary)
            words = opening._replace(opens=Break.CUE), *others
            if mishearing.could_be(self._first.words, words):
                self._best, self._floor = self._first._replace(words=words), score


def _last_word(text: str) -> str:
    return str(_LAST_WORD.findall(text)[0])


def _holds(words: Sequence[str], word: str, *, is_whole: bool) -> bool:
    at = bisect_left(words, word)
    return at < len(words) and (words[at] == word if is_whole else words[at].startswith(word))
