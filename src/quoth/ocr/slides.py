"""Reading the stills of a video: only the lines that are new, and no more often than slides need."""

from typing import NamedTuple

import cv2
import numpy as np

from quoth.formats.documents.deck import without_running_text, words_of
from quoth.formats.documents.layout import Line, in_rows, joined_across
from quoth.formats.documents.structure import tidy
from quoth.models.runtime import workers
from quoth.ocr.changes import Still
from quoth.ocr.pictures import Allowance, Mask, changes
from quoth.ocr.showings import Showing, slides_of
from quoth.ocr.text import Box, Image, text_models
from quoth.types.transcript import Word

# Pixels along the longer side: frames are read at no more than the first, and searched at the second,
# where 12-point type is still found.
READ_SIDE, SEARCHED_SIDE = 1920, 800
# Work is counted in lines as long as they are high; searching a whole frame costs as much as this many.
SEARCH_WORK = 50
# A slide of 300 characters costs about 150, so this is 90 of them an hour, with 20 in hand.
WORK_PER_SECOND, WORK_SAVED = 3.75, 3000.0
# As that runs out, readings are kept up to this far apart; less so for a screen that is about to be wiped.
MAX_WAIT_S, MAX_WAIT_IF_WIPED_S = 90.0, 20.0
# A screen is wiped when this share of the thumbnail changes; a bullet is about a tenth of it.
WIPED_SHARE = 0.03
# A screen full of code has about 60. More is a texture, or too small to read.
MAX_LINES = 120
# A line is the same while at most this many pixels for each row of its height differ by this many levels.
SAME_LINE_PIXELS, SAME_LINE_LEVELS = 0.5, 64
# What is searched reaches this share of the height beyond what changed, so that no line is cut.
BAND_MARGIN = 0.05


class _Seen(NamedTuple):
    text: str
    box: Box
    pixels: Image


class Screen:
    """Takes stills in order of time."""

    def __init__(self) -> None:
        self._allowance = Allowance(WORK_PER_SECOND, WORK_SAVED)
        self._waiting: Still | None = None
        self._last_read: Still | None = None
        self._lines: list[_Seen] = []
        self._showings: list[Showing] = []
        self.skipped = 0

    def show(self, still: Still) -> None:
        if self._waiting and self._is_due(self._waiting, still):
            self._read(self._waiting)
        elif self._waiting:
            self.skipped += 1
        self._waiting = still

    def _is_due(self, still: Still, following: Still) -> bool:
        spent = 1 - self._allowance.left(still.end) / WORK_SAVED
        is_wiped = changes(still.picture, following.picture, following.ignored).mean() > WIPED_SHARE
        wait = spent**3 * (MAX_WAIT_IF_WIPED_S if is_wiped else MAX_WAIT_S)
        return spent < 1 and still.end - (self._last_read.end if self._last_read else 0) >= wait

    def words(self) -> tuple[Word, ...]:
        if self._waiting:
            self._read(self._waiting)
        return words_of(without_running_text(list(slides_of(self._showings))))

    def _read(self, still: Still) -> None:
        image = _image(still)
        kept = [line for line in self._lines if _is_unchanged(line, image)]
        gone = [line.box for line in self._lines if not any(line is other for other in kept)]
        found = [box for box in self._search(still, image, gone) if not _is_within(box, still.ignored, image)]
        # A line that has grown is read again.
        fresh = [box for box in found if not any(_covers(line.box, box) for line in kept)][:MAX_LINES]
        kept = [line for line in kept if not any(_covers(box, line.box) for box in fresh)]
        self._allowance.spend(sum((box.right - box.left) / (box.bottom - box.top) for box in fresh))
        crops = [box.of(image).copy() for box in fresh]
        texts = map(tidy, workers().map(text_models().read, crops))
        self._lines, self._last_read = kept + list(map(_Seen, texts, fresh, crops)), still
        placed = [Line(line.text, *line.box.in_heights(image)) for line in self._lines if line.text]
        self._showings.append(Showing(still.start, still.end, joined_across(in_rows(placed))))

    def _search(self, still: Still, image: Image, gone: list[Box]) -> list[Box]:
        """The lines in the band of rows that holds whatever has changed."""
        height, width = image.shape[:2]
        top, bottom = 0, height
        if before := self._last_read:
            changed = changes(before.picture, still.picture, still.ignored) | (
                before.ignored & ~still.ignored
            )
            rows = (np.flatnonzero(changed.any(axis=1)) * height // len(changed)).tolist()
            rows += [row for box in gone for row in (box.top, box.bottom)]
            if not rows:
                return []
            margin = round(BAND_MARGIN * height)
            top, bottom = max(min(rows) - margin, 0), min(max(rows) + margin, height)
        self._allowance.spend(SEARCH_WORK * (bottom - top) / height)
        boxes = text_models().find(image[top:bottom], SEARCHED_SIDE / max(height, width))
        placed = [box._replace(top=box.top + top, bottom=box.bottom + top) for box in boxes]
        return [
            box for box in placed if (box.top > top or not top) and (box.bottom < bottom or bottom == height)
        ]


def _image(still: Still) -> Image:
    frame = still.picture.frame
    scale = min(READ_SIDE / max(frame.width, frame.height), 1)
    width, height = (max(round(side * scale), 1) for side in (frame.width, frame.height))
    image = frame.reformat(width, height, "bgr24", interpolation="AREA").to_ndarray()
    return np.ascontiguousarray(np.rot90(image, round(frame.rotation / 90)))


def _is_unchanged(line: _Seen, image: Image) -> bool:
    now = line.box.of(image)
    if now.shape != line.pixels.shape:
        return False
    differs = cv2.cvtColor(cv2.absdiff(now, line.pixels), cv2.COLOR_BGR2GRAY) > SAME_LINE_LEVELS
    return int(np.count_nonzero(differs)) <= SAME_LINE_PIXELS * len(now)


def _is_within(box: Box, mask: Mask, image: Image) -> bool:
    down, across = mask.shape[0] / image.shape[0], mask.shape[1] / image.shape[1]
    rows = slice(int(box.top * down), int(box.bottom * down) + 1)
    return bool(mask[rows, int(box.left * across) : int(box.right * across) + 1].all())


def _covers(outer: Box, inner: Box) -> bool:
    slack = (inner.bottom - inner.top) / 2
    is_level = outer.top < inner.top + slack < outer.bottom
    return is_level and outer.left - slack <= inner.left and inner.right <= outer.right + slack
