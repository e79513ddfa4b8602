"""Greedy passes of a decoder over a window: its words, and whether they can be trusted."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from quoth.formats.media.audio import Stretch
from quoth.speech.biasing.fusion import Fusion
from quoth.speech.biasing.lexicon import Lexicon
from quoth.speech.decoding import guard
from quoth.speech.decoding.decoder import Decoder, Steps
from quoth.speech.decoding.words import timed_words
from quoth.speech.vad import FRAME_S
from quoth.speech.windows import Window
from quoth.types.transcript import Word

_MAX_SPLITS = 2
"""Times that a window may be cut in two. A quarter of one holds about as much as the guard sees skipped."""
_MIN_PART_S = 1
"""Less speech than this would be a part of a phrase."""
_MIN_WORDS_GAINED = 3
"""Any two hearings differ by a word or two."""


class Draft(NamedTuple):
    """What one pass wrote."""

    words: list[Word]
    missed: list[Stretch]
    """Speech that gave no words."""
    failed: bool
    """The decoder looped, or skipped a passage."""
    gap: slice | None
    """The window's frames in which it may have skipped a few words."""


class _Text(NamedTuple):
    tokens: list[int]
    scores: list[float]
    ended: bool
    """By the model's own choice."""
    terms: Collection[str]
    """The words that a lexicon brought in."""


@dataclass(frozen=True, slots=True)
class Drafter:
    """Writes windows down in one language, in a row of a decoder."""

    decoder: Decoder
    row: int
    language: str
    lexicon: Lexicon | None

    def draft(self, window: Window) -> Steps[Draft]:
        """With each of the decoder's prompts in turn, until one leaves no doubt."""
        self.decoder.load([self.row], window, self.language)
        no_speech = yield from self.decoder.no_speech(self.row)
        *others, plain = self.decoder.prompts(self.row, self.language)
        for prompt in [] if guard.may_be_noise(no_speech) else others:
            draft = yield from self._pass(window, no_speech, prompt)
            if not (draft.failed or draft.gap or guard.is_crowded(draft.words)):
                return draft
        return (yield from self._pass(window, no_speech, plain))

    def mended(self, window: Window, draft: Draft, splits: int = _MAX_SPLITS) -> Steps[list[Draft]]:
        """The draft or, if it failed or they have more words, those of the window's parts.

        Of a sentence that is said twice, Whisper writes the start of one and the end of the other. The gap
        between then holds the pause that parts them.
        """
        if not (splits and (draft.failed or draft.gap) and window.speech_s > 2 * _MIN_PART_S):
            return [draft]
        edge = round(_MIN_PART_S / FRAME_S)
        if draft.failed or not draft.gap:
            cut = window.quietest(len(window) // 3, 2 * len(window) // 3)
        else:
            cut = window.quietest(max(draft.gap.start, edge), min(draft.gap.stop, len(window) - edge))
        parts: list[Draft] = []
        for part in window[:cut], window[cut:]:
            parts += yield from self.mended(part, (yield from self.draft(part)), splits - 1)
        gained = sum(len(part.words) for part in parts) - len(draft.words)
        return parts if draft.failed or gained >= _MIN_WORDS_GAINED else [draft]

    def _pass(self, window: Window, no_speech: float, prompt: Sequence[int]) -> Steps[Draft]:
        lexicon = None if guard.may_be_noise(no_speech) else self.lexicon
        tokens, scores, ended, terms = yield from self._write(prompt, lexicon)
        kept = 0 if guard.is_noise(no_speech, scores) else len(tokens) - guard.repeated_tail(tokens)
        starts = self.decoder.starts(self.row, len(tokens), kept)

        words = list(timed_words(tokens[:kept], scores, starts, window, self.decoder.vocabulary))
        if lexicon and terms:
            words = lexicon.compiled(self.decoder).with_capitals(words, terms)
        if not any(character.isalnum() for word in words for character in word.text):
            words = []
        missed = guard.skipped(window, starts)
        if not ended and starts[-1] < len(window):
            missed.append(window[starts[-1] :])
        failed = bool(missed) or not ended or guard.is_thin(window, tokens)
        return Draft(words, [part.stretch for part in missed], failed, guard.suspect_gap(window, starts))

    def _write(self, prompt: Sequence[int], lexicon: Lexicon | None) -> Steps[_Text]:
        """Nothing is carried over from earlier windows."""
        decoder, end = self.decoder, self.decoder.vocabulary.end
        decoder.restart(self.row)
        for token in prompt:
            choices = yield from decoder.feed(self.row, token)
        tokens: list[int] = []
        scores: list[float] = []
        room = decoder.max_tokens - len(prompt)
        fusion, ended = None, False
        if lexicon:
            fusion = Fusion(lexicon.compiled(decoder), self.language, decoder, self.row, tokens, scores)
        while len(tokens) < room and not guard.repeated_tail(tokens):
            token = int(choices[: end + 1].argmax())
            score = float(choices[token])
            if fusion and (revised := (yield from fusion.revise(token, choices, room))) is not None:
                choices = revised
                continue
            if ended := token == end:
                break
            tokens.append(token)
            scores.append(score)
            choices = yield from decoder.feed(self.row, token)
        return _Text(tokens, scores, ended, fusion.brought if fusion else ())
