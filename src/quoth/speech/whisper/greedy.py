"""One pass of the decoder over a window: its words, and whether they can be trusted.

A pass is a generator that yields the token to feed, or None to sit a step out, and is sent the scores of
the next. So it reads as if it were alone, while `batching` steps many together.
"""

from collections.abc import Collection, Generator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from quoth.formats.media.audio import Stretch
from quoth.models.whisper.decoder import TEXT_TOKENS, Batch
from quoth.models.whisper.tokenizer import Vocabulary
from quoth.speech import guard
from quoth.speech.biasing.fusion import Fusion
from quoth.speech.biasing.lexicon import Lexicon
from quoth.speech.whisper.word_times import timed_words, token_starts
from quoth.speech.windows import Window
from quoth.types.arrays import Floats
from quoth.types.transcript import Word

Result = TypeVar("Result")
Steps = Generator[int | None, Floats, Result]


class Draft(NamedTuple):
    words: list[Word]
    missed: list[Stretch]
    """Speech that gave no words."""
    failed: bool
    """The decoder looped, or skipped a passage."""
    doubtful: bool
    """It failed, or may have skipped or added a few words."""


class _Text(NamedTuple):
    tokens: list[int]
    scores: list[float]
    ended: bool
    """By the model's own choice."""
    terms: Collection[str]
    """The words that a lexicon brought in."""


@dataclass(frozen=True, slots=True)
class Drafter:
    """Writes down the window that is loaded in a row of a batch."""

    vocabulary: Vocabulary
    batch: Batch
    row: int
    language: str
    lexicon: Lexicon | None

    def draft(self, window: Window, no_speech: float, lead: Sequence[int] = ()) -> Steps[Draft]:
        """Go on from the row's start token, or else begin again with `lead`, which ends in one."""
        if lead:
            self.batch.restart(self.row)
        lexicon = None if guard.may_be_noise(no_speech) else self.lexicon
        prompt = [*lead, *self.vocabulary.prompt(self.language)]
        tokens, scores, ended, terms = yield from self._write(prompt, lexicon)
        attention = self.batch.attention(self.row, len(tokens) + 1)
        kept = 0 if guard.is_noise(no_speech, scores) else len(tokens) - guard.repeated_tail(tokens)
        starts = token_starts(attention[:, : kept + 1], self.batch.sizes(self.row), window)

        words = list(timed_words(tokens[:kept], scores, starts, window, self.vocabulary))
        if lexicon and terms:
            words = lexicon.compiled(self.vocabulary).with_capitals(words, terms)
        if not any(character.isalnum() for word in words for character in word.text):
            words = []
        missed = guard.skipped(window, starts)
        if not ended:
            missed.append(window[starts[-1] :])
        failed = bool(missed) or guard.is_thin(window, tokens)
        doubtful = failed or guard.may_have_skipped(window, starts) or guard.is_crowded(words)
        return Draft(words, [part.stretch for part in missed], failed, doubtful)

    def _write(self, prompt: Sequence[int], lexicon: Lexicon | None) -> Steps[_Text]:
        """Greedy decoding, with no timestamps and nothing carried over from earlier windows."""
        vocabulary = self.vocabulary
        for token in prompt:
            choices = yield token
        tokens: list[int] = []
        scores: list[float] = []
        room = TEXT_TOKENS - 1 - len(prompt)
        fusion, ended = None, False
        if lexicon:
            fusion = Fusion(lexicon.compiled(vocabulary), self.language, self.batch, self.row, tokens, scores)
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
