"""From one window to its words: encoding it, voting on its language, and drafting until the guard agrees."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from quoth.models.whisper.decoder import Batch
from quoth.models.whisper.encoder import Schedule
from quoth.models.whisper.model import Whisper
from quoth.speech import guard
from quoth.speech.biasing.lexicon import Lexicon
from quoth.speech.language import Vote
from quoth.speech.resume import Heard
from quoth.speech.whisper.greedy import Draft, Drafter, Steps
from quoth.speech.whisper.merging import Merging
from quoth.speech.windows import Window
from quoth.types.transcript import Break

_SPLITS = 2
"""Times that a window may be halved. A quarter of one holds about as much as the guard can see skipped."""
_INDIVISIBLE_S = 2
"""Halves of less speech than this would be parts of a phrase."""
_SHORT_S = 10
"""A shorter window, such as a question, is neither merged nor tidied: there is little to gain."""


class Decoding(NamedTuple):
    window: Window
    number: int
    """Among the windows of its recording."""
    vote: Vote
    lexicon: Lexicon | None
    deliver: Callable[[Heard], None]


class _Opening(NamedTuple):
    """What the first step says of a window."""

    no_speech: float
    """A probability."""
    languages: dict[str, float]
    """Log probabilities."""


@dataclass(frozen=True, slots=True)
class Row:
    """A row of a batch, and what decodes in it."""

    whisper: Whisper
    batch: Batch
    index: int
    merging: Merging
    sparse: bool
    between_layers: Callable[[], None]

    def decode(self, job: Decoding) -> Steps[None]:
        window, vote = job.window, job.vote
        # Encoding cannot wait for the vote, which needs it. Most guesses are right.
        guess = vote.winner or "en"
        opening = yield from self._open(window, guess)
        vote.cast(job.number, opening.languages, window.speech_s)
        while not (language := vote.winner):
            yield None
        if self._schedule(window, language) != self._schedule(window, guess):
            opening = yield from self._open(window, language)

        drafter = Drafter(self.whisper.vocabulary, self.batch, self.index, language, job.lexicon)
        draft = yield from self._first_draft(drafter, window, opening.no_speech)
        parts = yield from self._mended(drafter, window, draft, _SPLITS)
        words = [word for part in parts for word in part.words]
        first = [word._replace(opens=Break.CUE) for word in words[:1]]
        job.deliver(Heard((*first, *words[1:]), language, tuple(at for part in parts for at in part.missed)))

    def _schedule(self, window: Window, language: str) -> Schedule:
        return {} if window.duration < _SHORT_S else self.merging.for_language(language)

    def _open(self, window: Window, language: str) -> Steps[_Opening]:
        """Load the window, and feed the start token."""
        vocabulary, schedule = self.whisper.vocabulary, self._schedule(window, language)
        encoded = self.whisper.encoder(window.samples, schedule, self.between_layers, sparse=self.sparse)
        self.batch.load(self.index, encoded)
        del encoded  # It would be held for as long as this waits.
        scores = yield vocabulary.start
        languages = {name: float(scores[token]) for name, token in vocabulary.languages.items()}
        return _Opening(float(np.exp(scores[vocabulary.no_speech])), languages)

    def _first_draft(self, drafter: Drafter, window: Window, no_speech: float) -> Steps[Draft]:
        if window.duration < _SHORT_S or drafter.language != "en" or guard.may_be_noise(no_speech):
            return (yield from drafter.draft(window, no_speech))
        # Going on from an empty text, Whisper writes as for captions, without false starts. It also slips
        # more readily, so at any doubt it starts again without that text. Other languages only lost by it.
        vocabulary = self.whisper.vocabulary
        tidy = yield from drafter.draft(window, no_speech, [vocabulary.previous, vocabulary.start])
        return (yield from drafter.draft(window, no_speech, [vocabulary.start])) if tidy.doubtful else tidy

    def _mended(self, drafter: Drafter, window: Window, draft: Draft, splits: int) -> Steps[list[Draft]]:
        """The draft or, if it failed, those of the window's parts."""
        if not (draft.failed and splits and window.speech_s > _INDIVISIBLE_S):
            return [draft]
        parts: list[Draft] = []
        for half in window.halves():
            opening = yield from self._open(half, drafter.language)
            draft = yield from drafter.draft(half, opening.no_speech)
            parts += yield from self._mended(drafter, half, draft, splits - 1)
        return parts
