"""One sound track, decoded packet by packet and laid out in mono on the player's clock."""

from collections import deque
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from quoth.formats.media.audio import SAMPLE_RATE, Samples
from quoth.formats.media.container import MAX_RECORDING_S, Media
from quoth.types.transcript import Seconds

_JITTER_S = 0.2
"""Timestamps this close to the count of samples are taken to agree with it."""
_JUMP_S = 1.0
"""A timestamp this far back, or this far past the end, is on another clock."""
_CHUNK_S = 2
"""Frames are resampled this much at a time: one by one, the calls cost more than the work."""
_LOUDEST = 4.0
"""In full scales. Lossy codecs overshoot a little, and float recorders by design."""
_OPPOSED = -0.5
"""A channel that correlates less than this with the loudest is wired the wrong way round."""


class Track:
    def __init__(self, media: Media) -> None:
        self.end = 0
        """Samples up to here have been laid out."""
        self.lost: list[tuple[Seconds, Seconds]] = []
        self._origin = media.origin
        self._latest = (media.duration or MAX_RECORDING_S) + _JUMP_S
        self._chunks: deque[tuple[int, Samples]] = deque()
        self._clock: Seconds = 0
        self._cursor = 0
        self._damaged = False
        self._kind: tuple[str, str, int] | None = None
        self._waiting = av.AudioFifo()
        self._resampler = av.AudioResampler()

    def decode(self, packet: "av.Packet[Any]") -> bool:
        """Whether `end` has moved on."""
        end = self.end
        try:
            for frame in packet.decode():
                self._add(frame)
        except av.FFmpegError:
            self._damaged = True
        return self.end > end

    def finish(self) -> None:
        self._resample(last=True)
        if self._damaged:
            self.lost.append((self._clock, self._clock))

    def take(self, start: int, count: int) -> Samples:
        """These samples, with silence where there was no sound. Earlier ones are forgotten."""
        if self.end < start + count:
            self._resample()
        block = np.zeros(count, np.float32)
        while self._chunks and self._chunks[0][0] < start + count:
            place, chunk = self._chunks.popleft()
            fits = start + count - place
            part = chunk[max(start - place, 0) : fits]
            block[max(place - start, 0) :][: len(part)] = part
            if len(chunk) > fits:
                self._chunks.appendleft((start + count, chunk[fits:]))
        return block

    def _add(self, frame: av.AudioFrame) -> None:
        time = self._clock if frame.time is None else frame.time - self._origin
        if self._kind and (time < self._clock - _JUMP_S or time > max(self._latest, self._clock + _JUMP_S)):
            # Files joined end to end, or a damaged timestamp: players carry straight on.
            self._origin += time - self._clock
            time = self._clock
        if self._damaged or (self._kind and time > self._clock + _JITTER_S):
            self.lost.append((self._clock, max(time, self._clock)))

        kind = frame.format.name, frame.layout.name, frame.sample_rate
        if kind != self._kind or self._damaged or abs(time - self._clock) > _JITTER_S:
            self._resample(last=True)
            self._kind, self._clock, self._cursor = kind, time, round(time * SAMPLE_RATE)
            self._waiting, self._resampler = av.AudioFifo(), av.AudioResampler("flt", rate=SAMPLE_RATE)
        self._damaged = False
        self._clock += frame.samples / frame.sample_rate
        frame.pts = None
        self._waiting.write(frame)
        if self._waiting.samples >= _CHUNK_S * frame.sample_rate:
            self._resample()

    def _resample(self, *, last: bool = False) -> None:
        waiting = self._waiting.read()
        frames = self._resampler.resample(waiting) if waiting else []
        for frame in frames + (self._resampler.resample(None) if last and self._kind else []):
            mono = _mix_down(frame.to_ndarray().reshape(frame.samples, -1))
            self._chunks.append((self._cursor, mono))
            self._cursor += len(mono)
            self.end = max(self.end, self._cursor)


def _mix_down(interleaved: NDArray[Any]) -> Samples:
    # Damaged packets can decode to anything.
    channels = np.nan_to_num(np.ascontiguousarray(interleaved.T), posinf=0, neginf=0).clip(
        -_LOUDEST, _LOUDEST
    )
    if len(channels) > 1:
        levels = np.sqrt(np.einsum("cs,cs->c", channels, channels))
        loudest = levels.argmax()
        channels[
            np.einsum("cs,s->c", channels, channels[loudest]) < _OPPOSED * levels * levels[loudest]
        ] *= -1
    mono: Samples = channels.mean(axis=0)
    return mono
