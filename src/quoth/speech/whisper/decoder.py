"""Whisper as a decoder of windows. It can also say which language it hears, in any part of one."""

from collections.abc import Callable, Sequence

import numpy as np

from quoth.models.whisper.decoder import TEXT_TOKENS, Batch
from quoth.models.whisper.encoder import TOKEN_SAMPLES, WINDOW_TOKENS, Schedule
from quoth.models.whisper.model import Whisper
from quoth.speech.decoding.decoder import Result, Steps
from quoth.speech.vad import FRAME_SAMPLES
from quoth.speech.whisper.alignment import token_starts
from quoth.speech.whisper.merging import BY_LAYERS, NO_MERGING
from quoth.speech.windows import SHORT_S, Window
from quoth.types.arrays import Floats


class WhisperDecoder(Batch):
    """A `Decoder` whose rows are stepped together. `check` is called often, and may raise to stop it."""

    max_tokens = TEXT_TOKENS

    def __init__(
        self, whisper: Whisper, rows: int, *, exact: bool = False, check: Callable[[], None] = lambda: None
    ) -> None:
        self._whisper, self._exact, self._check = whisper, exact, check
        self.vocabulary = self.general = whisper.vocabulary
        self._merging = NO_MERGING if exact else BY_LAYERS.get(whisper.layers, NO_MERGING)
        kept = max(min(schedule.values(), default=1) for schedule in self._merging)
        super().__init__(whisper.decoder, rows, round(kept * WINDOW_TOKENS))
        self._loaded: dict[int, tuple[Window, Schedule]] = {}

    def load(self, rows: Sequence[int], window: Window, language: str) -> None:
        """A window that the rows hold already, merged as this language needs, is not encoded again."""
        schedule = {} if window.duration < SHORT_S else self._merging.for_language(language)
        if any(self._loaded.get(row) != (window, schedule) for row in rows):
            encoded = self._whisper.encoder(window.samples, schedule, self._check, sparse=not self._exact)
            for row in rows:
                self.fill(row, encoded)
                self._loaded[row] = window, schedule
        for row in rows:
            self.restart(row)

    def no_speech(self, row: int) -> Steps[float]:
        """The probability that the row holds mere noise."""
        self.restart(row)
        return float(np.exp((yield self.vocabulary.start)[self.vocabulary.no_speech]))

    def languages(self, row: int, frames: slice | None = None) -> Steps[dict[str, float]]:
        """The probability of each, in the row's window or in these frames of it.

        The window is not encoded again: the decoder is only kept from attending to the other speech.
        """
        length, ends = len(self._loaded[row][0]), self.sizes(row).cumsum() * TOKEN_SAMPLES / FRAME_SAMPLES
        start, stop, _ = (frames or slice(None)).indices(length)
        self.restart(row)
        with self.hiding(row, (ends <= start) | ((ends > stop) & (ends <= length))):
            scores = yield self.vocabulary.start
        chances = np.exp(scores[list(self.vocabulary.languages.values())], dtype=np.float64)
        return dict(zip(self.vocabulary.languages, (chances / chances.sum()).tolist(), strict=True))

    def prompts(self, row: int, language: str) -> list[list[int]]:
        """Going on from an empty text, Whisper writes as for captions, without false starts.

        It also slips more readily, so a plain prompt follows. Other languages only lost by it.
        """
        plain = [self.vocabulary.start, *self.vocabulary.prompt(language)]
        is_tidied = language == "en" and self._loaded[row][0].duration >= SHORT_S
        return [[self.vocabulary.previous, *plain], plain] if is_tidied else [plain]

    def feed(self, row: int, token: int) -> Steps[Floats]:
        """The scores of the token after this one, once the batch has taken its next step."""
        return (yield token)

    def starts(self, row: int, written: int, kept: int) -> list[int]:
        """By dynamic time warping over the attention of the steps that wrote the tokens."""
        attention = self.attention(row, written + 1)[:, : kept + 1]
        return token_starts(attention, self.sizes(row), self._loaded[row][0])

    def alone(self, steps: Steps[Result]) -> Result:
        """Do the first row's work now, with no other row to wait for."""
        try:
            token = next(steps)
            while True:
                token = next(steps) if token is None else steps.send(self.step({0: token})[0])
        except StopIteration as stop:
            result: Result = stop.value
            return result
