"""Speech, without its long pauses, packed into the windows that a model reads."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from quoth.formats.media.audio import Samples, Stretch
from quoth.speech.vad import FRAME_S, SPEECH_ENDS, Frame, gain_for, speech_frames
from quoth.types.arrays import Floats
from quoth.types.transcript import Seconds

WINDOW_S = 29
"""Whisper reads 30 s, and ends a window more surely if there is some padding."""
SHORT_S = 10
"""A shorter window, such as a question, gets no short cuts: there is little to gain."""
_WINDOW_FRAMES = int(WINDOW_S / FRAME_S)
_SEARCH_FRAMES = int(12 / FRAME_S)
"""How far back from a full window to look for a pause: most sentences are shorter."""
_MIN_PHRASE_FRAMES, _MAX_PHRASE_FRAMES = int(2 / FRAME_S), int(6 / FRAME_S)
_MIN_SPEECH_S = 0.15
"""Less than this in a whole window is a click or a cough, for which Whisper would invent a word."""
_PAUSE_FRAMES = 21
"""Quiet is averaged over this much, so that the gap between sentences beats that before a plosive."""
_LOUDNESS_WEIGHT = 0.1
"""Loudness decides only where the detector is sure of speech throughout."""


@dataclass(frozen=True, slots=True, eq=False)
class Window:
    frames: Samples
    places: NDArray[np.int64]
    """Where each frame is in the recording."""
    chances: Floats

    @classmethod
    def of(cls, frames: Sequence[Frame]) -> "Window":
        places, samples, chances = zip(*frames, strict=True)
        return cls(np.stack(samples), np.array(places), np.array(chances, np.float32))

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, part: slice) -> "Window":
        return Window(self.frames[part], self.places[part], self.chances[part])

    @property
    def samples(self) -> Samples:
        return self.frames.ravel() * gain_for(float(np.abs(self.frames).max()))

    @property
    def voiced(self) -> NDArray[np.bool_]:
        return self.chances >= SPEECH_ENDS

    @property
    def duration(self) -> Seconds:
        return len(self) * FRAME_S

    @property
    def speech_s(self) -> Seconds:
        return int(self.voiced.sum()) * FRAME_S

    @property
    def stretch(self) -> Stretch:
        return int(self.places[0]) * FRAME_S, int(self.places[-1] + 1) * FRAME_S

    def after_silence(self, frames: int) -> "Window":
        """The silence takes the place of the first frame in the recording."""
        lead = (frames, 0)
        places = np.pad(self.places, lead, "edge")
        return Window(np.pad(self.frames, (lead, (0, 0))), places, np.pad(self.chances, lead))

    def quietest(self, start: int, stop: int) -> int:
        """The best frame to cut at, between these two."""
        loudness = np.abs(self.frames).mean(axis=1)
        activity = self.chances + _LOUDNESS_WEIGHT * loudness / (loudness.max() or 1)
        shape = np.bartlett(_PAUSE_FRAMES + 2)
        around = np.convolve(np.pad(activity, len(shape) // 2, "edge"), shape, "valid")
        return start + int(around[start:stop].argmin())

    def phrases(self, start: int = 0) -> list[slice]:
        """Its frames, counted from `start`, cut at the deepest pauses into parts of a few seconds."""
        if len(self) <= _MAX_PHRASE_FRAMES:
            return [slice(start, start + len(self))]
        cut = self.quietest(_MIN_PHRASE_FRAMES, len(self) - _MIN_PHRASE_FRAMES)
        return self[:cut].phrases(start) + self[cut:].phrases(start + cut)


def windows(blocks: Iterable[Samples]) -> Iterator[Window]:
    frames = speech_frames(blocks)
    held: list[Frame] = []
    while held := held + list(islice(frames, _WINDOW_FRAMES + 1 - len(held))):
        window = Window.of(held)
        if len(window) > _WINDOW_FRAMES:
            window = window[: window.quietest(_WINDOW_FRAMES - _SEARCH_FRAMES, _WINDOW_FRAMES)]
        held = held[len(window) :]
        if window.speech_s >= _MIN_SPEECH_S:
            yield window
