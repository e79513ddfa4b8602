"""From the stills of a video to its slides, reading only the lines that are new."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from quoth.ingest.screen_changes import Still
from quoth.ingest.screen_pictures import Allowance, Mask, changes
from quoth.ingest.screen_text import Box, Image, text_models
from quoth.models.runtime import workers
from quoth.sources.slides_deck import Block, Slide, likeness, tidy, without_running_text, words_of
from quoth.sources.slides_layout import Line, blocks_of, rows_of
from quoth.transcript import Word

# Pixels along the longer side: frames are read at no more than the first, and searched at the second,
# where 12-point type is still found.
READ_SIDE, SEARCHED_SIDE = 1920, 800
# Work is counted in lines as long as they are high; searching a whole frame costs as much as this many.
SEARCH_WORK = 50
# A slide of 300 characters costs about 150, so this is 90 of them an hour, with 30 in hand.
WORK_PER_SECOND, WORK_SAVED = 3.75, 4500.0
# Below this much, what is left is kept for the last state of a screen, just before it is wiped.
WORK_RESERVED = 1500.0
# A screen is wiped when this share of the thumbnail changes; a bullet is about a tenth of it.
WIPED_SHARE = 0.03
# A screen full of code has about 60. More is a texture, or too small to read.
MOST_LINES = 120
# A line is the same while at most this many pixels for each row of its height differ by this many levels.
SAME_LINE_PIXELS, SAME_LINE_LEVELS = 0.5, 64
# What is searched reaches this share of the height beyond what changed, so that no line is cut.
BAND_MARGIN = 0.05
# A slide goes on while this share of its text stays, and across an unsettled spell of this length.
KEPT_SHARE, BRIDGED_S = 0.6, 15.0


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
        self._showings: list[Slide] = []
        self.skipped = 0

    def show(self, still: Still) -> None:
        if waiting := self._waiting:
            is_wiped = changes(waiting.picture, still.picture, still.ignored).mean() > WIPED_SHARE
            if self._allowance.left(waiting.end) > (0 if is_wiped else WORK_RESERVED):
                self._read(waiting)
            else:
                self.skipped += 1
        self._waiting = still

    def words(self) -> tuple[Word, ...]:
        if self._waiting:
            self._read(self._waiting)
        return words_of(without_running_text(list(_slides(self._showings))))

    def _read(self, still: Still) -> None:
        image = _image(still)
        kept = [line for line in self._lines if _is_unchanged(line, image)]
        gone = [line.box for line in self._lines if not any(line is other for other in kept)]
        found = [box for box in self._search(still, image, gone) if not _is_within(box, still.ignored, image)]
        # A line that has grown is read again.
        fresh = [box for box in found if not any(_covers(line.box, box) for line in kept)][:MOST_LINES]
        kept = [line for line in kept if not any(_covers(box, line.box) for box in fresh)]
        self._allowance.spend(sum((box.right - box.left) / (box.bottom - box.top) for box in fresh))
        crops = [box.of(image).copy() for box in fresh]
        texts = map(tidy, workers().map(text_models().read, crops))
        self._lines, self._last_read = kept + list(map(_Seen, texts, fresh, crops)), still
        placed = [
            Line(line.text, *(side / len(image) for side in line.box)) for line in self._lines if line.text
        ]
        blocks = blocks_of(rows_of(placed))
        self._showings.append(Slide([block._replace(start=still.start, end=still.end) for block in blocks]))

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


def _slides(showings: list[Slide]) -> Iterator[Slide]:
    """The steps of a build-up as one slide, in which each block has its own times."""
    past: list[Block] = []
    shown: list[Block] = []
    for showing in [*showings, Slide([])]:
        if _continues(shown, showing.blocks):
            starts = {likeness(block.text): block.start for block in shown}
            past += [block for block in shown if not _lives_on(block, showing.blocks)]
            shown = [
                block._replace(start=starts.get(likeness(block.text), block.start))
                for block in showing.blocks
            ]
            continue
        if shown:
            yield Slide(sorted(past + shown, key=lambda block: block.start or 0))
        past, shown = [], showing.blocks


def _continues(shown: list[Block], following: list[Block]) -> bool:
    if not (shown and following) or (following[0].start or 0) - (shown[0].end or 0) > BRIDGED_S:
        return False
    body = [block for block in shown if block.is_title or not block.in_margin] or shown
    kept = sum(len(block.text) for block in body if _lives_on(block, following))
    return kept >= KEPT_SHARE * sum(len(block.text) for block in body)


def _lives_on(block: Block, following: list[Block]) -> bool:
    """As it is, or as the beginning of a line that was still being typed."""
    text = likeness(block.text)
    return any(
        likeness(other.text) == text if block.is_title else likeness(other.text).startswith(text)
        for other in following
    )
