"""What a media file holds, and whether two of them hold the same sound, without decoding much of either."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import InputContainer

from quoth.errors import SourceError
from quoth.formats.media.container import open_container, picture_of
from quoth.types.arrays import Floats
from quoth.types.transcript import Seconds

SAMPLE_S = 20
_SAMPLED_AT = (0.5, 0.25, 0.75, 0.05)
"""Shares of the length. The later ones are for a microphone that was muted in the break."""
_RATE, _FRAMES_PER_S = 8000, 25
_SILENT = 3e-4
"""Of full scale: 70 dB down, which is under the noise of any live microphone."""
MAX_LAG_S = 2
"""Two devices of one capture system start within this of each other."""
MIN_CORRELATION = 0.75
"""Of loudness over time. Other speech by the same voice stays under a half."""


class Streams(NamedTuple):
    """A recording's size, length and tracks. A file that cannot be opened has none."""

    size: int = 0
    duration: Seconds = 0
    has_picture: bool = False
    sound_s: Seconds = 0
    """The length of its sound, which the picture may outlast."""
    loudness: Floats | None = None
    """In each frame of the first sample that has sound. None without a sound track."""

    @property
    def is_silent(self) -> bool:
        return self.loudness is None or not (self.loudness > _SILENT).any()

    def sounds_like(self, other: "Streams") -> bool:
        """Whether both are of one event: as long, and as loud at the same moments unless one is silent."""
        gap = min(abs(self.duration - other.duration), abs(self.sound_s - other.sound_s))
        if not self.duration or gap > MAX_LAG_S + self.duration / 200:
            return False
        if self.loudness is None or other.loudness is None or self.is_silent or other.is_silent:
            return True
        ours, theirs = (each - each.mean() for each in (self.loudness, other.loudness))
        best = np.correlate(ours, theirs, "full").max()
        return bool(best >= MIN_CORRELATION * np.linalg.norm(ours) * np.linalg.norm(theirs))


def streams_of(path: Path) -> Streams:
    with suppress(OSError, ValueError, SourceError, av.FFmpegError):
        return _streams(path, (facts := path.stat()).st_size, facts.st_mtime_ns)
    return Streams()


@lru_cache(maxsize=4096)  # A watched folder is looked at again and again.
def _streams(path: Path, size: int, modified: int) -> Streams:
    with open_container(path) as (container, _):
        duration = (container.duration or 0) / av.time_base
        tracks = [track for track in container.streams.audio if track.codec_context is not None]
        sound_s = (
            max((float((each.duration or 0) * (each.time_base or 0)) for each in tracks), default=0)
            or duration
        )
        streams = Streams(size, duration, picture_of(container) is not None, sound_s)
        for share in _SAMPLED_AT if tracks else ():
            levels = (_loudness(container, track, max(0, sound_s - SAMPLE_S) * share) for track in tracks)
            if not (streams := streams._replace(loudness=max(levels, key=np.sum))).is_silent:
                break
        return streams


def _loudness(container: InputContainer, track: AudioStream, start: Seconds) -> Floats:
    start += (container.start_time or 0) / av.time_base
    container.seek(int(start * av.time_base))
    sound = av.AudioFifo()
    for frame in container.decode(track):
        if frame.time is None or frame.time >= start:  # Seeking stops at the picture's key frame before.
            frame.pts = None
            sound.write(frame)
        if sound.samples >= SAMPLE_S * frame.sample_rate:
            break
    frames = av.AudioResampler("fltp", rate=_RATE).resample(sound.read()) if sound.samples else []
    level = np.concatenate([[], *(np.abs(frame.to_ndarray()).max(axis=0) for frame in frames)])
    step = _RATE // _FRAMES_PER_S
    loudness: Floats = level[: len(level) // step * step].reshape(-1, step).mean(axis=1)
    return loudness
