"""One lecture saved twice, as talk.mp4 and talk.m4a, is one recording."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from quoth.errors import SourceError
from quoth.transcript import Seconds

SAME_LENGTH_S = 0.25
"""Encoders pad the same sound to lengths that differ by less than this."""


class _Copy(NamedTuple):
    has_picture: bool
    size: int
    path: Path
    duration: Seconds


def lesser_twins(namesakes: Iterable[Path]) -> dict[Path, Path]:
    """Of recordings with one name, each that is as long as a better one: one with a picture, or a larger."""
    kept: list[_Copy] = []
    better = {}
    for copy in sorted(filter(None, map(_copy, namesakes)), reverse=True):
        if twin := next((k for k in kept if abs(k.duration - copy.duration) < SAME_LENGTH_S), None):
            better[copy.path] = twin.path
        else:
            kept.append(copy)
    return better


def _copy(path: Path) -> _Copy | None:
    from av.stream import Disposition

    from quoth.sources.media import open_media

    try:
        with open_media(path) as media:
            videos, duration = media.container.streams.video, media.duration
            has_picture = any(not track.disposition & Disposition.attached_pic for track in videos)
            return _Copy(has_picture, media.container.size or 0, path, duration) if duration else None
    except SourceError:  # It is reported when it is added.
        return None
