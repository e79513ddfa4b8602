"""Finding the speech in a recording, with Silero VAD."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quoth.formats.media.audio import SAMPLE_RATE, Samples
from quoth.models.runtime import Session
from quoth.types.arrays import Floats

DATA = Path(__file__).with_name("data")
FRAME_SAMPLES = 512
FRAME_S = FRAME_SAMPLES / SAMPLE_RATE
BLOCK_SAMPLES = 256 * FRAME_SAMPLES
SPEECH_STARTS, SPEECH_ENDS = 0.5, 0.35
"""The detector's probabilities, with the gap between them that its authors advise."""
_MARGIN_FRAMES = 12
"""Kept on each side of speech: the detector is late for soft beginnings, and early for fading ends."""
_BRIDGE_FRAMES = 48
"""A gap of up to this, past the margin, is kept whole: it may be a few words that the detector missed."""
_RUN_UP_FRAMES = 16
_CONTEXT_SAMPLES = 64
_FRESH_STATE = np.zeros((1, 1, 128), np.float32)
_QUIET_PEAK = 0.1
"""In full scales. Both models begin to miss words in sound that stays under this."""
_SILENT_PEAK = 1e-5
"""Under the last bit of a 16-bit sample."""
_LEVEL_MEMORY = 0.5
"""The share of a peak that is remembered a block later, so that a pause is not turned up at once."""
_SAME_SPEECH = 0.5
"""A track whose speech falls during another's more often than this is a copy or a dub of it."""


class Frame(NamedTuple):
    place: int
    """In frames from the start of the recording."""
    samples: Samples
    chance: float
    """That this is speech."""


def gain_for(peak: float) -> float:
    return max(_QUIET_PEAK / max(peak, _SILENT_PEAK), 1)


@cache
def _model() -> Session:
    return Session(DATA / "silero_vad_16k_sequence.onnx")


class _Detector:
    def __init__(self) -> None:
        self._context = np.zeros(_CONTEXT_SAMPLES, np.float32)
        self._run_up = np.zeros((0, _CONTEXT_SAMPLES + FRAME_SAMPLES), np.float32)
        self._peak = 0.0

    def __call__(self, frames: Samples) -> Floats:
        peak = float(np.abs(frames).max())
        self._peak = max(peak, self._peak * _LEVEL_MEMORY)
        if peak < _SILENT_PEAK:
            return np.zeros(len(frames), np.float32)
        frames = frames * gain_for(self._peak)
        contexts = np.vstack([self._context, frames[:, -_CONTEXT_SAMPLES:]])
        self._context = contexts[-1]
        # Each block starts afresh, a little early: with its state carried on, the detector comes to take a
        # steady voice for background.
        rows = np.vstack([self._run_up, np.hstack([contexts[:-1], frames])])
        self._run_up = rows[-_RUN_UP_FRAMES:]
        return _model()(input=rows, h=_FRESH_STATE, c=_FRESH_STATE)[0].ravel()[-len(frames) :]


def speech_frames(blocks: Iterable[Samples]) -> Iterator[Frame]:
    """The frames that hold speech or lie beside it, from blocks of `[tracks, BLOCK_SAMPLES]`."""
    before: deque[Frame] = deque(maxlen=_BRIDGE_FRAMES + 1)
    speaking, spoke, margin = False, False, 0
    for frame in _frames(blocks):
        speaking = frame.chance >= (SPEECH_ENDS if speaking else SPEECH_STARTS)
        if speaking:
            yield from before if spoke and len(before) <= _BRIDGE_FRAMES else list(before)[-_MARGIN_FRAMES:]
            before.clear()
            spoke, margin = True, _MARGIN_FRAMES + 1
        if margin:
            margin -= 1
            yield frame
        else:
            before.append(frame)


def _frames(blocks: Iterable[Samples]) -> Iterator[Frame]:
    detectors: list[_Detector] = []
    place = 0
    for block in blocks:
        detectors = detectors or [_Detector() for _ in block]
        whole = np.pad(block, ((0, 0), (0, -block.shape[1] % FRAME_SAMPLES)))
        tracks = whole.reshape(len(block), -1, FRAME_SAMPLES)
        chances = np.stack([detect(track) for detect, track in zip(detectors, tracks, strict=True)])
        chosen = _speaking_tracks(chances)
        for samples, chance in zip(tracks[chosen].sum(axis=0), chances[chosen].max(axis=0), strict=True):
            # A copy, or one frame would keep its whole block in memory.
            yield Frame(place, samples.copy(), float(chance))
            place += 1


def _speaking_tracks(chances: Floats) -> list[int]:
    """The first track with speech, and any that speak in its pauses, as a second microphone would."""
    chosen: list[int] = []
    covered = np.zeros(chances.shape[1], bool)
    for track, speech in enumerate(chances >= SPEECH_STARTS):
        if speech.any() and covered[speech].mean() < _SAME_SPEECH:
            chosen.append(track)
            covered |= speech
    return chosen or list(range(len(chances)))
