"""Finding the periods in which a video's picture has settled."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from quoth.ocr.pictures import WATCHED_STEPS, Mask, Picture, differ, restless
from quoth.types.transcript import Seconds

# A slide that is shown for less is being leafed past.
SETTLED_S = 1.5


class Still(NamedTuple):
    start: Seconds
    end: Seconds
    picture: Picture
    ignored: Mask
    """Where something kept moving."""


def stills(pictures: Iterable[Picture], end: Callable[[], Seconds]) -> Iterator[Still]:
    """`end` gives the video's length once the pictures have run out."""
    first = clearest = last = None
    for picture, ignored in _with_restless_parts(pictures):
        if first and not differ(first, picture, ignored):
            # The first picture may be fading in, and the last fading out.
            clearest = last or Still(first.time, picture.time, picture, ignored)
            last = Still(first.time, picture.time, picture, ignored)
            continue
        if clearest and picture.time - clearest.start >= SETTLED_S:
            yield clearest._replace(end=picture.time)
        first, clearest, last = picture, None, None
    if clearest:
        yield clearest._replace(end=end())


def _with_restless_parts(pictures: Iterable[Picture]) -> Iterator[tuple[Picture, Mask]]:
    """Judged by the steps on both sides of each picture, so that a camera is known from its first frame."""
    motions: deque[Mask] = deque(maxlen=WATCHED_STEPS)
    waiting: deque[Picture] = deque()
    for picture in pictures:
        waiting.append(picture)
        if picture.moved is not None:
            motions.append(picture.moved)
        if len(waiting) > WATCHED_STEPS * 2 // 3:
            yield waiting.popleft(), restless(motions)
    yield from ((picture, restless(motions)) for picture in waiting)
