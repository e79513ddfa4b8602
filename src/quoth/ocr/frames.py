"""Pictures from a video, decoding little but its key frames unless two of them differ."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple, TypeAlias

import av
import numpy as np
from av.stream import Discard, Disposition
from av.video.reformatter import VideoReformatter
from av.video.stream import VideoStream

from quoth.formats.media.container import Media
from quoth.models.runtime import cores
from quoth.ocr.pictures import (
    STEP_S,
    THUMBNAIL,
    WATCHED_STEPS,
    Allowance,
    Mask,
    Picture,
    differ,
    motion,
    restless,
)
from quoth.types.transcript import Seconds

# Key frames closer than the first are passed over. Between those further apart than the second, a slide
# could come and go, so everything is decoded.
MIN_STRETCH_S, MAX_STRETCH_S = 4.5, 15.0
# Fifteen seconds of ProRes would not do in memory.
STRETCH_BYTES = 200 * 1024 * 1024
# The share of a video that may be decoded to time its changes, and the seconds that can be saved up.
DECODED_SHARE, DECODED_SAVED_S = 0.25, 180.0
# From this many frames a second, those that no other frame refers to are not missed.
FLUENT_RATE = 12
# 8K. A small file can declare frames that fill the memory.
MAX_PIXELS = 7680 * 4320

Packet: TypeAlias = "av.Packet[Any]"


class _Passed(NamedTuple):
    """A stretch of which only the opening has been looked at."""

    packets: list[Packet]
    last_seen: Picture


def picture_track(media: Media) -> VideoStream | None:
    """The largest, as a screen is beside a camera. Cover art is none."""
    tracks = [
        track
        for track in media.container.streams.video
        if track.codec_context is not None and not track.disposition & Disposition.attached_pic
    ]
    return max(tracks, key=lambda track: track.cctx.width * track.cctx.height, default=None)


class Film:
    def __init__(self, media: Media, track: VideoStream) -> None:
        self._media, self._track = media, track
        for stream in media.container.streams:
            stream.discard = Discard.default if stream is track else Discard.all
        self._decoder = track.codec_context
        self._decoder.options = {"max_pixels": str(MAX_PIXELS)}
        self._decoder.thread_type, self._decoder.thread_count = "AUTO", cores()
        self._shrinker = VideoReformatter()
        self._allowance = Allowance(DECODED_SHARE, DECODED_SAVED_S)
        self._motions: deque[Mask] = deque(maxlen=WATCHED_STEPS)
        self.damaged = 0
        self.end: Seconds = 0.0
        """How far the file has been read."""
        self._packets = self._demuxed()
        self._next = next(self._packets, None)

    def pictures(self, report: Callable[[Seconds], None]) -> Iterator[Picture]:
        """In order of time, and a step apart wherever something changes."""
        latest = -math.inf
        for picture in self._pictures():
            # Recordings that were joined carelessly have clocks that jump back.
            if picture.time > latest:
                latest = picture.time
                if picture.moved is not None:
                    self._motions.append(picture.moved)
                report(min(latest, self._media.duration or latest))
                yield picture

    def _pictures(self) -> Iterator[Picture]:
        passed = None
        while self._next is not None:
            rest = self._stretch(self._next)
            packets, is_whole = self._buffered(rest)
            opening = list(islice(self._sampled(packets, packets), 2))
            if passed and opening:
                yield from self._between(passed, opening[0])
            if is_whole and self._next is not None:
                yield from opening
                passed = _Passed(packets, opening[-1]) if opening else None
            else:
                yield from self._sampled(chain(packets, rest), packets)
                passed = None

    def _between(self, passed: _Passed, following: Picture) -> Iterator[Picture]:
        """The steps by which one key frame's picture became the next one's."""
        if not differ(passed.last_seen, following, restless(self._motions)):
            return
        if self._allowance.left(following.time) <= 0:
            return
        for picture in self._sampled(passed.packets, passed.packets):
            if picture.time >= following.time:
                return
            self._allowance.spend(STEP_S)
            yield picture
            if not differ(picture, following, restless(self._motions)):
                return

    def _demuxed(self) -> Iterator[Packet]:
        try:
            for packet in self._media.container.demux(self._track):
                if packet.pts is None:
                    packet.pts = packet.dts  # AVI has no times of showing.
                if packet.size and packet.pts is not None:
                    self.end = max(self.end, self._time(packet.pts))
                    self._media.check_length(self.end)
                    yield packet
        except (av.FFmpegError, OSError):
            self.damaged += 1
        self.end = max(self.end, self._media.duration or 0)

    def _stretch(self, first: Packet) -> Iterator[Packet]:
        """The packets up to a key frame that is far enough on."""
        soonest = self._time(first.pts) + MIN_STRETCH_S
        yield first
        while (packet := next(self._packets, None)) is not None:
            if packet.is_keyframe and self._time(packet.pts) >= soonest:
                break
            yield packet
        self._next = packet

    def _buffered(self, stretch: Iterator[Packet]) -> tuple[list[Packet], bool]:
        packets, size = [], 0
        for packet in stretch:
            packets.append(packet)
            size += packet.size
            if size > STRETCH_BYTES or self._span(packets) > MAX_STRETCH_S:
                return packets, False
        return packets, True

    def _sampled(self, packets: Iterable[Packet], typical: list[Packet]) -> Iterator[Picture]:
        """What a player shows at each step. Screen recorders write no frame while nothing changes."""
        is_fluent = len(typical) > FLUENT_RATE * self._span(typical)
        self._decoder.skip_frame = "NONREF" if is_fluent else "DEFAULT"
        tick, before, shown = self._time(typical[0].pts), None, None
        for frame in chain(self._decoded(packets), [None]):
            # At the end of a stretch, the next one's key frame has been read.
            following = self._next if frame is None else frame
            until = self.end if following is None else self._time(following.pts)
            if shown is None:
                tick = max(tick, until)
            elif tick < until:
                for time in np.arange(tick, min(until, tick + 2 * STEP_S), STEP_S).tolist():
                    before = self._picture(max(time, 0), shown, before)
                    yield before
                tick += math.ceil((until - tick) / STEP_S) * STEP_S
            shown = frame

    def _decoded(self, packets: Iterable[Packet]) -> Iterator[av.VideoFrame]:
        self._decoder.flush_buffers()
        for packet in chain(packets, [None]):
            try:
                yield from (frame for frame in self._decoder.decode(packet) if frame.pts is not None)
            except av.FFmpegError:
                self.damaged += 1

    def _picture(self, time: Seconds, frame: av.VideoFrame, before: Picture | None) -> Picture:
        turns = round(frame.rotation / 90)
        width, height = THUMBNAIL[::-1] if turns % 2 else THUMBNAIL
        small = self._shrinker.reformat(frame, width, height, "gray", interpolation="AREA").to_ndarray()
        thumbnail = np.array(np.rot90(small, turns), np.uint8, order="C")
        return Picture(time, frame, thumbnail, motion(before.thumbnail, thumbnail) if before else None)

    def _span(self, packets: list[Packet]) -> Seconds:
        return self._time(packets[-1].pts) - self._time(packets[0].pts)

    def _time(self, stamp: int | None) -> Seconds:
        return (stamp or 0) * float(self._track.time_base or 0) - self._media.origin
