"""Opening an audio or video file, and saying why where it cannot be done."""

import io
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import av
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.stream import Discard, Disposition
from av.video.stream import VideoStream

from quoth.errors import SourceError
from quoth.types.transcript import Seconds

MAX_RECORDING_S = 48 * 3600
_CONTAINERS = "aac,ac3,aiff,amr,asf,au,avi,caf,eac3,flac,flv,matroska,mov,mp3,mpeg,mpegts,mxf,ogg,w64,wav,wv"
"""Formats that hold their own sound. Playlists and scripts would have FFmpeg open whatever they name."""
_GUESSED_LENGTH = ("aac", "ac3", "amr", "eac3", "mp3")
"""Formats whose length FFmpeg works out from the first bit rate, unless a header gives it."""
_OGG_PAGE_BYTES = 65_307
_OGG_LAST_PAGE = 4


class Media:
    """An open file with sound. `tracks` has the one that a player would choose first."""

    def __init__(self, name: Path, container: InputContainer, *, cut_off: bool) -> None:
        self.name, self.container = name, container
        self.cut_off = cut_off
        """Whether the file lacks its end, or could not be read to it."""
        if not container.streams.audio:
            raise SourceError(name, "it has no sound track.")
        playable = [track for track in container.streams.audio if track.codec_context is not None]
        if not playable:
            raise SourceError(name, "its sound is in a format that cannot be decoded. Convert it to MP3.")
        self.tracks = sorted(playable, key=lambda track: not track.disposition & Disposition.default)
        for stream in container.streams:
            if stream not in self.tracks:
                stream.discard = Discard.all
        self.origin: Seconds = (container.start_time or 0) / av.time_base
        """The timestamp that a player shows as zero."""
        self.duration: Seconds | None = container.duration / av.time_base if container.duration else None
        self.check_length(self.duration or 0)
        self._size = container.size or 0

    def packets(self) -> Iterator["av.Packet[Any]"]:
        try:
            yield from self.container.demux(tuple(self.tracks))
        except (av.FFmpegError, OSError):
            self.cut_off = True

    def check_length(self, length: Seconds) -> None:
        if length > MAX_RECORDING_S:
            raise SourceError(self.name, f"it is over {MAX_RECORDING_S // 3600} hours long. Split it.")

    def promised_end(self) -> Seconds | None:
        """Where the file says that its sound ends, if it does say."""
        ends = [end for track in self.tracks if (end := self._end_of(track))]
        return max(ends, default=None)

    def _end_of(self, track: AudioStream) -> Seconds | None:
        if tagged := _tagged_end(track, self.origin):
            return tagged
        if not (track.duration and track.time_base):
            return self.duration
        length = float(track.duration * track.time_base)
        if (
            self.container.format.name in _GUESSED_LENGTH
            and length * (track.codec_context.bit_rate or 0) / 8 < self._size * 1.01
        ):
            return None
        return float((track.start_time or 0) * track.time_base) + length - self.origin


def _tagged_end(track: AudioStream, origin: Seconds) -> Seconds | None:
    """Matroska gives a track's end as a tag. The file's own length may be the picture's."""
    try:
        hours, minutes, seconds = map(float, track.metadata["DURATION"].split(":"))
    except (KeyError, ValueError):
        return None
    return hours * 3600 + minutes * 60 + seconds - origin


@contextmanager
def open_media(source: Path | BinaryIO) -> Iterator[Media]:
    """Raises SourceError for a file that has no sound to read."""
    with open_container(source) as (container, cut_off):
        yield Media(_name_of(source), container, cut_off=cut_off)


@contextmanager
def open_container(source: Path | BinaryIO) -> Iterator[tuple[InputContainer, bool]]:
    """The file, with or without sound, and whether it lacks its end."""
    name = _name_of(source)
    with ExitStack() as stack:
        try:
            # FFmpeg is handed an open file, never a name that it might take for an address.
            file = stack.enter_context(source.open("rb")) if isinstance(source, Path) else source
            head, cut_off = _look_over(file)
        except OSError as error:
            raise SourceError(name, f"it cannot be read ({error.strerror or error}).") from error
        if not head:
            raise SourceError(name, "the file is empty.")
        options = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "none"}
        try:
            container = av.open(file, "r", container_options=options)
        except (av.FFmpegError, OSError) as error:
            raise SourceError(name, _why_unreadable(head)) from error
        yield stack.enter_context(container), cut_off


def picture_of(container: InputContainer) -> VideoStream | None:
    """The moving picture. An album's cover is none."""
    return next((s for s in container.streams.video if not s.disposition & Disposition.attached_pic), None)


def _name_of(source: Path | BinaryIO) -> Path:
    return source if isinstance(source, Path) else Path("the recording")


def _look_over(file: BinaryIO) -> tuple[bytes, bool]:
    """The first bytes, and whether this is a WAV or Ogg file without its end, which FFmpeg does not tell."""
    size = file.seek(0, io.SEEK_END)
    file.seek(max(size - _OGG_PAGE_BYTES, 0))
    last_page = file.read().rpartition(b"OggS\0")[2]
    file.seek(0)
    head = file.read(64)
    file.seek(0)
    if head.startswith(b"RIFF"):
        # A recorder that writes to a pipe leaves a size of 2 or 4 GB in the header.
        return head, size < int.from_bytes(head[4:8], "little") < 0x7FFF0000
    return head, head.startswith(b"OggS") and not (last_page and last_page[0] & _OGG_LAST_PAGE)


def _why_unreadable(head: bytes) -> str:
    if head[4:8] == b"ftyp":
        return "its index is missing or damaged, as when a recording or a copy is cut off. Copy it again."
    if head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return "it is a web page, not a recording. Download the recording itself."
    return "it is not audio or video, or is too damaged to open."
