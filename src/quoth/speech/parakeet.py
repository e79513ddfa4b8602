"""Parakeet as a decoder of windows. It is quickest with one at a time, so it never waits for a batch."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quoth.models.parakeet.encoder import HOP_SAMPLES, HOPS_A_FRAME
from quoth.models.parakeet.model import Parakeet
from quoth.models.parakeet.transducer import Prefix
from quoth.models.whisper.tokenizer import Vocabulary
from quoth.speech.decoding.decoder import Steps
from quoth.speech.vad import FRAME_SAMPLES
from quoth.speech.windows import SHORT_S, Window
from quoth.types.arrays import Floats

_SPEECH_SHARE, _PAUSE_SHARE = 0.83, 0.3
"""Of their time, as the encoder hears them: a brisker speaker, at the same pitch."""
_SPEECH_MARGIN_FRAMES = 1
_LAST_TOKEN_FRAMES = 2
"""Of the encoder's: a word goes on for a moment after its last token's duration."""


class _Row(NamedTuple):
    encoded: Floats
    places: NDArray[np.intp]
    """The window's frame at which each encoded one starts, and then the window's length."""
    path: tuple[tuple[int, Prefix], ...] = ()
    """Each token that was fed, and where the transducer stood after it."""


class ParakeetDecoder:
    """A `Decoder` with any number of rows. `check` is called often, and may raise to stop it."""

    max_tokens = 400

    def __init__(
        self, parakeet: Parakeet, general: Vocabulary, *, exact: bool, check: Callable[[], None]
    ) -> None:
        self._parakeet, self._exact, self._check = parakeet, exact, check
        self.vocabulary, self.general = parakeet.vocabulary, general
        self._rows: dict[int, _Row] = {}

    def load(self, rows: Sequence[int], window: Window, language: str) -> None:
        """Parakeet cannot be told the language. Only English has been measured at a brisker pace."""
        encoder = self._parakeet.encoder
        hops = hops_of(window, brisk=not self._exact and window.duration >= SHORT_S and language == "en")
        encoded = encoder(encoder.stem.features(window.samples, hops), self._check)
        places = np.append(hops[::HOPS_A_FRAME] // FRAME_SAMPLES, len(window))
        self._rows = dict.fromkeys(rows, _Row(encoded, places))

    def no_speech(self, row: int) -> Steps[float]:
        """For noise, a transducer writes nothing."""
        yield from ()
        return 0.0

    def prompts(self, row: int, language: str) -> list[list[int]]:
        """A text begins with a blank."""
        return [[self.vocabulary.end]]

    def restart(self, row: int) -> None:
        """Keep the row's window, and forget its text."""
        self._rows[row] = self._rows[row]._replace(path=())

    def feed(self, row: int, token: int) -> Steps[Floats]:
        """The scores of the token after this one, at once."""
        yield from ()
        return self.step({row: token})[row]

    def step(self, tokens: dict[int, int]) -> dict[int, Floats]:
        """Feed each of these rows its token, and give their scores."""
        transducer = self._parakeet.transducer
        for row, token in tokens.items():
            encoded, places, path = self._rows[row]
            prefix = transducer.after(encoded, path[-1][1], token) if path else transducer.start(encoded)
            self._rows[row] = _Row(encoded, places, (*path, (token, prefix)))
        return {row: self._rows[row].path[-1][1].scores for row in tokens}

    def rewind(self, row: int, steps: int) -> _Row:
        """Take back the row's last tokens, and give the row as it was."""
        was = self._rows[row]
        self._rows[row] = was._replace(path=was.path[: len(was.path) - steps])
        return was

    def restore(self, row: int, dropped: _Row) -> None:
        """Undo `rewind`."""
        self._rows[row] = dropped

    def branch(self, parents: Sequence[int]) -> None:
        """The first rows go on from these."""
        self._rows |= {row: self._rows[parent] for row, parent in enumerate(parents)}

    def starts(self, row: int, written: int, kept: int) -> list[int]:
        """By the frames at which the transducer wrote the tokens."""
        _, places, path = self._rows[row]
        spans = [before.span(token) for (_, before), (token, _) in pairwise(path[: kept + 1])]
        frames = [frame for frame, _ in spans]
        frames.append(sum(spans[-1]) + _LAST_TOKEN_FRAMES if spans else 0)
        starts: list[int] = places[np.minimum(np.maximum.accumulate(frames), len(places) - 1)].tolist()
        return starts


def hops_of(window: Window, *, brisk: bool) -> NDArray[np.intp]:
    """The samples at which the spectrogram is taken. If `brisk`, they are further apart, most in pauses."""
    near_speech = np.convolve(window.voiced, np.ones(2 * _SPEECH_MARGIN_FRAMES + 1), "same") > 0
    shares = np.where(near_speech, _SPEECH_SHARE, _PAUSE_SHARE) if brisk else np.ones(len(window))
    clock = np.append(0, shares.cumsum() * FRAME_SAMPLES)
    ticks = np.arange(clock[-1] // HOP_SAMPLES) * HOP_SAMPLES
    return np.asarray(np.interp(ticks, clock, np.arange(len(clock)) * FRAME_SAMPLES), np.intp)
