"""A recording in a form that browsers play: the file itself, or a copy in the library's cache."""

from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from functools import lru_cache
from heapq import merge
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import av
import numpy as np
from av.audio.stream import AudioStream
from av.stream import Discard
from av.video.stream import VideoStream

from quoth.errors import LibraryError
from quoth.formats.media.audio import SAMPLE_RATE, Recording
from quoth.formats.media.container import Media, open_container, open_media, picture_of
from quoth.types.source import Source


class _Form(NamedTuple):
    subtype: str
    sounds: tuple[str, ...]
    pictures: tuple[str, ...] = ()


_MP4 = _Form("mp4", ("aac", "mp3", "opus", "flac"), ("h264", "hevc", "vp9", "av1"))
_PLAYED = {
    "mov": _MP4,
    "matroska": _Form("webm", ("opus", "vorbis"), ("vp8", "vp9", "av1")),
    "mp3": _Form("mpeg", ("mp3",)),
    "ogg": _Form("ogg", ("opus", "vorbis", "flac")),
    "flac": _Form("flac", ("flac",)),
    "wav": _Form("wav", ("pcm_u8", "pcm_s16le", "pcm_s24le", "pcm_f32le")),
}
"""By FFmpeg's name for the container."""
_COPIES = {".mp4": "video/mp4", ".mp3": "audio/mpeg"}
_LATEST_ORIGIN_S = 0.2
"""Browsers differ on where a clock that does not start at zero begins."""
_BITS_PER_S = 48_000
"""Ample for one voice at 16 kHz, and constant, so that seeking is exact."""
_BLOCK_SAMPLES = 2 * SAMPLE_RATE


class Playable(NamedTuple):
    path: Path
    media_type: str


class Playables:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def ready(self, source: Source, *, sound_only: bool) -> Playable | None:
        """What can be played without converting anything."""
        version = _version(source)
        if not sound_only and (media_type := _type_as_it_is(source.path, version)):
            return Playable(source.path, media_type)
        copies = (Playable(self._copy(source, sound_only, suffix), kind) for suffix, kind in _COPIES.items())
        return next((copy for copy in copies if copy.path.exists()), None)

    def make(self, source: Source, *, sound_only: bool) -> Playable:
        """The picture is kept where it can be copied as it is; encoding it again would take hours."""
        if ready := self.ready(source, sound_only=sound_only):
            return ready
        draft = self._copy(source, sound_only, f".{uuid4().hex}.draft")
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            suffix = ".mp4" if not sound_only and _write_with_picture(source.path, draft) else ".mp3"
            if suffix == ".mp3":
                _write_sound(source.path, draft)
            for old in self._folder.glob(f"{source.id}-*"):
                if _version(source) not in old.name:
                    old.unlink()
            return Playable(draft.replace(self._copy(source, sound_only, suffix)), _COPIES[suffix])
        except OSError as error:
            raise LibraryError(f"Cannot write to {self._folder}: {error.strerror}.") from error
        finally:
            with suppress(OSError):
                draft.unlink()

    def prune(self, source_ids: Collection[int]) -> None:
        """Delete the copies of all other sources."""
        kept = set(map(str, source_ids))
        for copy in self._folder.glob("*"):
            if copy.name.partition("-")[0] not in kept:
                with suppress(OSError):
                    copy.unlink()

    def _copy(self, source: Source, sound_only: bool, suffix: str) -> Path:
        return self._folder / f"{source.id}-{_version(source)}{'-sound' if sound_only else ''}{suffix}"


def _version(source: Source) -> str:
    stat = source.path.stat()
    return f"{stat.st_size}-{stat.st_mtime_ns}"


@lru_cache(maxsize=1024)
def _type_as_it_is(path: Path, version: str) -> str | None:
    """Browsers play an unknown sound codec as silence, and only one track of several, without an error."""
    with open_container(path) as (container, _):
        form, tracks = _PLAYED.get(container.format.name.partition(",")[0]), container.streams.audio
        if not form or len(tracks) > 1 or abs(container.start_time or 0) > _LATEST_ORIGIN_S * av.time_base:
            return None
        picture = picture_of(container)
        if not (tracks or picture) or any(_codec(track) not in form.sounds for track in tracks):
            return None
        if picture and (_codec(picture) not in form.pictures or picture.codec_context.codec_tag == "hev1"):
            return None
        return f"{'video' if picture else 'audio'}/{form.subtype}"


def _codec(stream: AudioStream | VideoStream) -> str | None:
    return stream.codec_context.codec.canonical_name if stream.codec_context else None


def _write_sound(path: Path, target: Path) -> None:
    with target.open("wb") as file, av.open(file, "w", format="mp3") as output:
        sound = output.add_stream("libmp3lame", SAMPLE_RATE, layout="mono", bit_rate=_BITS_PER_S)
        for packet in _encoded(path, sound):
            output.mux(packet)


def _write_with_picture(path: Path, target: Path) -> bool:
    with open_media(path) as media:
        picture = picture_of(media.container)
        if picture is None or _codec(picture) not in _MP4.pictures:
            return False
        picture.discard = Discard.default
        try:
            with target.open("wb") as file, av.open(file, "w", format="mp4") as output:
                copy = output.add_stream_from_template(picture, opaque=True)
                if _codec(picture) == "hevc":
                    copy.codec_context.codec_tag = "hvc1"  # Safari does not play FFmpeg's default, hev1.
                sound = output.add_stream("aac", SAMPLE_RATE, {"aac_coder": "fast"}, layout="mono")
                sound.codec_context.bit_rate = _BITS_PER_S
                for packet in merge(_copied(media, picture, copy), _encoded(path, sound), key=_time):
                    output.mux(packet)
        except av.FFmpegError:  # Timestamps that go backwards, as in files joined end to end.
            return False
    return True


def _copied(media: Media, picture: VideoStream, copy: VideoStream) -> Iterator["av.Packet[Any]"]:
    shift = round(media.origin / (picture.time_base or 1))
    for packet in media.container.demux(picture):
        if packet.size:
            packet.pts, packet.dts = (None if t is None else t - shift for t in (packet.pts, packet.dts))
            packet.stream = copy
            yield packet


def _encoded(path: Path, sound: AudioStream) -> Iterator["av.Packet[Any]"]:
    """The sound as it was transcribed: every track, on the clock of the words."""
    done = 0
    with closing(Recording(path).blocks(_BLOCK_SAMPLES)) as blocks:
        for block in blocks:
            frame = av.AudioFrame.from_ndarray(np.clip(block.sum(axis=0), -1, 1)[None], "fltp", "mono")
            frame.sample_rate, frame.pts = SAMPLE_RATE, done
            done += frame.samples
            yield from sound.encode(frame)
    yield from sound.encode(None)


def _time(packet: "av.Packet[Any]") -> float:
    return float((packet.dts or 0) * (packet.time_base or 0))
