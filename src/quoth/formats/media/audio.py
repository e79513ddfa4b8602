"""The sound of any audio or video file, as 16 kHz samples on the player's clock."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
from numpy.typing import NDArray

from quoth.errors import SourceError, UsageError
from quoth.types.transcript import Seconds, clock

if TYPE_CHECKING:
    from quoth.formats.media.container import Media
    from quoth.formats.media.track import Track

Samples = NDArray[np.float32]
Stretch = tuple[Seconds, Seconds]

SAMPLE_RATE = 16_000
_SOUND = ".aac .ac3 .aif .aiff .amr .au .caf .flac .m4a .m4b .mka .mp2 .mp3 .oga .ogg .opus .wav .weba .wma"
_PICTURE = ".3gp .asf .avi .f4v .flv .m2ts .m4v .mkv .mov .mp4 .mpeg .mpg .mts .mxf .ogv .ts .vob .webm .wmv"
MEDIA_SUFFIXES = frozenset(f"{_SOUND} {_PICTURE}".split())

_TRACK_LAG_SAMPLES = 30 * SAMPLE_RATE
"""A track this far behind another has paused or ended, and is not waited for."""
_SHORTFALL_S = 1.0
"""Headers and encoders' padding disagree with the sound by less than this."""
_SAME_STRETCH_S = 1.0
_STRETCHES_NAMED = 10


def probe(path: Path) -> Seconds | None:
    """The duration, if the file gives one. Raises SourceError for a file that has no sound to read."""
    from quoth.formats.media.container import open_media

    with open_media(path) as media:
        return media.duration


def read_clip(file: Path | BinaryIO, limit_s: Seconds) -> Samples:
    """The whole of a short recording, such as a spoken question."""
    parts: list[Samples] = []
    with closing(Recording(file).blocks(SAMPLE_RATE)) as blocks:
        for block in blocks:
            if len(parts) * SAMPLE_RATE + block.shape[1] > limit_s * SAMPLE_RATE:
                raise UsageError(f"The recording is over {limit_s:g} seconds long. Ask a shorter question.")
            parts.append(block.mean(axis=0))
    return np.concatenate(parts)


class Recording:
    """`duration` is the file's claim once the first block is out, and the truth after the last."""

    def __init__(self, source: Path | BinaryIO) -> None:
        self._source = source
        self.duration: Seconds | None = None
        self.warnings: list[str] = []

    def blocks(self, size: int) -> Generator[Samples]:
        """Arrays of `[tracks, size]`, but for a shorter last one. Where sound is missing they are silent."""
        from quoth.formats.media.container import open_media
        from quoth.formats.media.track import Track

        with open_media(self._source) as media:
            self.duration = media.duration
            tracks = {stream.index: Track(media) for stream in media.tracks}
            done = 0
            for ready in _decode(media, tracks, size):
                while done < ready:
                    count = min(size, ready - done)
                    yield np.stack([track.take(done, count) for track in tracks.values()])
                    done += count
            if not done:
                raise SourceError(media.name, "none of its sound could be decoded. Copy it again.")
            self._sum_up(media, tracks.values(), done / SAMPLE_RATE)

    def _sum_up(self, media: "Media", tracks: Iterable["Track"], end: Seconds) -> None:
        self.duration = end
        if lost := [stretch for track in tracks for stretch in track.lost]:
            self.warnings.append(f"The sound is damaged or missing at {name_stretches(lost)}.")
        promised = media.promised_end() or 0
        if promised > end + _SHORTFALL_S:
            self.warnings.append(f"The sound is cut off at {clock(end)}, of {clock(promised)}.")
        elif media.cut_off:
            self.warnings.append(f"The sound is cut off at {clock(end)}.")


def _decode(media: "Media", tracks: dict[int, "Track"], size: int) -> Iterator[int]:
    """Feed the tracks, and say up to which sample they are ready: in whole blocks, until the end."""
    for packet in media.packets():
        if tracks[packet.stream_index].decode(packet):
            ends = [track.end for track in tracks.values()]
            media.check_length(max(ends) / SAMPLE_RATE)
            yield max(min(ends), max(ends) - _TRACK_LAG_SAMPLES) // size * size
    for track in tracks.values():
        track.finish()
    yield max(track.end for track in tracks.values())


def name_stretches(stretches: Iterable[Stretch]) -> str:
    """As in "00:12-00:14, 03:00-03:01", joining those that touch."""
    joined: list[Stretch] = []
    for start, end in sorted(stretches):
        if joined and start < joined[-1][1] + _SAME_STRETCH_S:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    named = ", ".join(f"{clock(max(start, 0))}-{clock(end + 1)}" for start, end in joined[:_STRETCHES_NAMED])
    more = len(joined) - _STRETCHES_NAMED
    return f"{named} and {more} more places" if more > 0 else named
