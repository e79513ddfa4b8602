"""From one window to its words.

A window's decoding is a generator that yields the token to feed, or None to sit a step out, and is sent
the scores of the next. So it reads as if it were alone, while `batching` steps many together.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from quoth.models.checkpoint import Floats
from quoth.models.whisper import Whisper
from quoth.models.whisper_decoder import TEXT_TOKENS, Batch
from quoth.models.whisper_encoder import Schedule
from quoth.sources.audio import Stretch
from quoth.speech import guard
from quoth.speech.journal import Heard
from quoth.speech.language import Vote
from quoth.speech.merging import Merging
from quoth.speech.timing import timed_words, token_starts
from quoth.speech.windows import Window
from quoth.transcript import Break, Word

Result = TypeVar("Result")
Steps = Generator[int | None, Floats, Result]

_SPLITS = 2
"""Times that a window may be halved. A quarter of one holds about as much as the guard can see skipped."""
_INDIVISIBLE_S = 2
"""Halves of less speech than this would be parts of a phrase."""
_SURE = 0.9
_SHORT_S = 10
"""With less speech than this and sparse padding, a language that is not sure is often wrong."""


class Job(NamedTuple):
    window: Window
    number: int
    """Among the windows of its recording."""
    vote: Vote
    deliver: Callable[[Heard], None]


class _Text(NamedTuple):
    tokens: list[int]
    scores: list[float]
    ended: bool
    """By the model's own choice."""


@dataclass(frozen=True, slots=True)
class Row:
    """A row of a batch, and what decodes in it."""

    whisper: Whisper
    batch: Batch
    index: int
    merging: Merging
    sparse: bool
    between_layers: Callable[[], None]

    def decode(self, job: Job) -> Steps[None]:
        # Encoding cannot wait for the vote, which needs it. Most guesses are right.
        loaded: Schedule | None = self._load(job.window, job.vote.winner or "en", sparse=self.sparse)
        if job.vote.awaits(job.number):
            shares = yield from self._language_shares(job.vote)
            if self.sparse and shares.max() < _SURE and job.window.speech_s < _SHORT_S:
                self._load(job.window, "en", sparse=False)
                shares, loaded = (yield from self._language_shares(job.vote)), None
            job.vote.cast(job.number, shares * job.window.speech_s)
        while not (language := job.vote.winner):
            yield None
        if loaded != self.merging.for_language(language):
            self._load(job.window, language, sparse=self.sparse)

        words, missed = yield from self._hear(job.window, language, _SPLITS)
        opening = [word._replace(opens=Break.CUE) for word in words[:1]]
        job.deliver(Heard((*opening, *words[1:]), language, tuple(missed)))

    def _load(self, window: Window, language: str, *, sparse: bool) -> Schedule:
        schedule = self.merging.for_language(language)
        encoded = self.whisper.encoder(window.samples, schedule, self.between_layers, sparse=sparse)
        self.batch.load(self.index, encoded)
        return schedule

    def _start(self) -> Steps[Floats]:
        self.batch.rewind(self.index)
        return (yield self.whisper.vocabulary.start)

    def _language_shares(self, vote: Vote) -> Steps[Floats]:
        scores = (yield from self._start())[[self.whisper.vocabulary.languages[c] for c in vote.candidates]]
        odds: Floats = np.exp(scores - scores.max())
        return odds / float(odds.sum())

    def _hear(self, window: Window, language: str, splits: int) -> Steps[tuple[list[Word], list[Stretch]]]:
        """The words of the window that is loaded, and the stretches of it that gave none."""
        vocabulary = self.whisper.vocabulary
        no_speech = float(np.exp((yield from self._start())[vocabulary.no_speech]))
        tokens, scores, ended = yield from self._write(language)
        attention = self.batch.attention(self.index, len(tokens) + 1)
        noise = guard.is_noise(no_speech, scores)
        kept = 0 if noise else len(tokens) - guard.repeated_tail(tokens)
        starts = token_starts(attention[:, : kept + 1], self.batch.sizes(self.index), window)
        skipped = guard.skipped(window, starts)

        if splits and (skipped or not ended) and window.speech_s > _INDIVISIBLE_S:
            words: list[Word] = []
            missed: list[Stretch] = []
            for half in window.halves():
                self._load(half, language, sparse=self.sparse)
                more_words, more_missed = yield from self._hear(half, language, splits - 1)
                words += more_words
                missed += more_missed
            return words, missed

        words = list(timed_words(tokens[:kept], scores, starts, window, vocabulary))
        if not any(character.isalnum() for word in words for character in word.text):
            words = []
        if not ended:
            skipped.append(window[starts[-1] :])
        return words, [part.stretch for part in skipped]

    def _write(self, language: str) -> Steps[_Text]:
        """Greedy decoding, with no timestamps and nothing carried over from earlier windows."""
        vocabulary = self.whisper.vocabulary
        prompt = vocabulary.prompt(language)
        for token in prompt:
            choices = yield token
        tokens: list[int] = []
        scores: list[float] = []
        while len(tokens) < TEXT_TOKENS - 1 - len(prompt) and not guard.repeated_tail(tokens):
            token = int(choices[: vocabulary.end + 1].argmax())
            if token == vocabulary.end:
                return _Text(tokens, scores, ended=True)
            tokens.append(token)
            scores.append(float(choices[token]))
            choices = yield token
        return _Text(tokens, scores, ended=False)
