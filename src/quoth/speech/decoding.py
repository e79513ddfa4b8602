"""From one window to its words.

A window's decoding is a generator that yields the token to feed, or None to sit a step out, and is sent
the scores of the next. So it reads as if it were alone, while `batching` steps many together.
"""

from collections.abc import Callable, Collection, Generator
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from quoth.models.checkpoint import Floats
from quoth.models.whisper import Whisper
from quoth.models.whisper_decoder import TEXT_TOKENS, Batch
from quoth.models.whisper_encoder import Schedule
from quoth.sources.audio import Stretch
from quoth.speech import guard
from quoth.speech.fusion import Fusion
from quoth.speech.journal import Heard
from quoth.speech.language import Vote
from quoth.speech.lexicon import Lexicon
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
"""A shorter window is not worth merging. With sparse padding, its language is often wrong unless sure."""


class Job(NamedTuple):
    window: Window
    number: int
    """Among the windows of its recording."""
    vote: Vote
    lexicon: Lexicon | None
    deliver: Callable[[Heard], None]


class _Text(NamedTuple):
    tokens: list[int]
    scores: list[float]
    ended: bool
    """By the model's own choice."""
    terms: Collection[str]
    """The words that a lexicon brought in."""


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
        window, vote = job.window, job.vote
        # Encoding cannot wait for the vote, which needs it. Most guesses are right.
        guess = self._schedule(window, vote.winner or "en")
        opening = yield from self._open(window, guess, sparse=self.sparse)
        reusable = True
        if vote.awaits(job.number):
            shares = self._language_shares(opening, vote)
            if self.sparse and shares.max() < _SURE and window.duration < _SHORT_S:
                in_full = yield from self._open(window, self.merging.english, sparse=False)
                shares, reusable = (shares + self._language_shares(in_full, vote)) / 2, False
            vote.cast(job.number, shares * window.speech_s)
        while not (language := vote.winner):
            yield None
        if (schedule := self._schedule(window, language)) != guess or not reusable:
            opening = yield from self._open(window, schedule, sparse=self.sparse)

        words, missed = yield from self._hear(window, opening, language, job.lexicon, _SPLITS)
        first = [word._replace(opens=Break.CUE) for word in words[:1]]
        job.deliver(Heard((*first, *words[1:]), language, tuple(missed)))

    def _schedule(self, window: Window, language: str) -> Schedule:
        return {} if window.duration < _SHORT_S else self.merging.for_language(language)

    def _open(self, window: Window, schedule: Schedule, *, sparse: bool) -> Steps[Floats]:
        """Load the window and take the first step, which scores the languages, and there being no speech."""
        encoded = self.whisper.encoder(window.samples, schedule, self.between_layers, sparse=sparse)
        self.batch.load(self.index, encoded)
        del encoded  # It would be held for as long as this waits.
        scores = yield self.whisper.vocabulary.start
        return scores.copy()

    def _language_shares(self, opening: Floats, vote: Vote) -> Floats:
        scores = opening[[self.whisper.vocabulary.languages[language] for language in vote.candidates]]
        odds: Floats = np.exp(scores - scores.max())
        return odds / float(odds.sum())

    def _hear(
        self, window: Window, opening: Floats, language: str, lexicon: Lexicon | None, splits: int
    ) -> Steps[tuple[list[Word], list[Stretch]]]:
        """The words of the window that is open, and the stretches of it that gave none."""
        vocabulary = self.whisper.vocabulary
        no_speech = float(np.exp(opening[vocabulary.no_speech]))
        tokens, scores, ended, terms = yield from self._write(
            language, None if guard.may_be_noise(no_speech) else lexicon
        )
        attention = self.batch.attention(self.index, len(tokens) + 1)
        noise = guard.is_noise(no_speech, scores)
        kept = 0 if noise else len(tokens) - guard.repeated_tail(tokens)
        starts = token_starts(attention[:, : kept + 1], self.batch.sizes(self.index), window)
        skipped = guard.skipped(window, starts)

        suspect = skipped or not ended or guard.is_thin(window, tokens)
        if splits and suspect and window.speech_s > _INDIVISIBLE_S:
            words: list[Word] = []
            missed: list[Stretch] = []
            for half in window.halves():
                opening = yield from self._open(half, self._schedule(half, language), sparse=self.sparse)
                more_words, more_missed = yield from self._hear(half, opening, language, lexicon, splits - 1)
                words += more_words
                missed += more_missed
            return words, missed

        words = list(timed_words(tokens[:kept], scores, starts, window, vocabulary))
        if lexicon and terms:
            words = lexicon.compiled(vocabulary).with_capitals(words, terms)
        if not any(character.isalnum() for word in words for character in word.text):
            words = []
        if not ended:
            skipped.append(window[starts[-1] :])
        return words, [part.stretch for part in skipped]

    def _write(self, language: str, lexicon: Lexicon | None) -> Steps[_Text]:
        """Greedy decoding, with no timestamps and nothing carried over from earlier windows."""
        vocabulary = self.whisper.vocabulary
        prompt = vocabulary.prompt(language)
        for token in prompt:
            choices = yield token
        tokens: list[int] = []
        scores: list[float] = []
        room = TEXT_TOKENS - 1 - len(prompt)
        fusion, ended = None, False
        if lexicon:
            fusion = Fusion(lexicon.compiled(vocabulary), language, self.batch, self.index, tokens, scores)
        while len(tokens) < room and not guard.repeated_tail(tokens):
            token = int(choices[: vocabulary.end + 1].argmax())
            score = float(choices[token])
            if fusion and (revised := (yield from fusion.revise(token, choices, room))) is not None:
                choices = revised
                continue
            if ended := token == vocabulary.end:
                break
            tokens.append(token)
            scores.append(score)
            choices = yield token
        return _Text(tokens, scores, ended, fusion.brought if fusion else ())
