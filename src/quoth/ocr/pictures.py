"""Comparing two moments of a video, leaving aside whatever never keeps still."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from av import VideoFrame
from numpy.typing import NDArray

from quoth.types.transcript import Seconds

Mask = NDArray[np.bool_]

STEP_S = 0.5
"""Pictures are taken this far apart, which is how late a slide's time can be."""
THUMBNAIL = (320, 180)
# Motion is followed in squares of this many thumbnail pixels.
CELL = 10
# Grey levels of 255. Compression moves a still picture by less than the first, and text by more than both.
MOTION_LEVELS, CHANGE_LEVELS = 10, 24
# A pointer that moves changes up to 30 thumbnail pixels, a new word of five letters about 60.
CHANGED_PIXELS = 40
# What moves in this many of so many steps is a camera, a film or a pen. A fade takes up to four.
RESTLESS_STEPS, WATCHED_STEPS = 5, 12
# When more than this share of the picture moves at once, it is a cut or a pan, and no inset.
WHOLE_SHARE = 0.6


@dataclass(frozen=True, slots=True)
class Picture:
    time: Seconds
    frame: VideoFrame
    thumbnail: NDArray[np.uint8]
    """Grey, and turned as a player shows it."""
    moved: Mask | None
    """The cells at or beside which it differs from a step before, where that was looked at."""


def motion(before: NDArray[np.uint8], after: NDArray[np.uint8]) -> Mask:
    width, height = THUMBNAIL
    differs = cv2.absdiff(before, after) > MOTION_LEVELS
    cells = differs.reshape(height // CELL, CELL, width // CELL, CELL).max(axis=1).max(axis=2)
    return _widened(cells) if cells.mean() < WHOLE_SHARE else np.zeros_like(cells)


def restless(motions: Iterable[Mask]) -> Mask:
    """The thumbnail's pixels that lie in a box around something that keeps moving."""
    mask = np.zeros(THUMBNAIL[::-1], bool)
    counts = np.sum(list(motions), axis=0)
    if np.any(counts >= RESTLESS_STEPS):
        boxes = cv2.connectedComponentsWithStats(_widened(counts >= RESTLESS_STEPS).view(np.uint8))[2]
        for left, top, width, height in boxes[1:, :4] * CELL:
            mask[top : top + height, left : left + width] = True
    return mask


def changes(before: Picture, after: Picture, ignored: Mask) -> Mask:
    return (cv2.absdiff(before.thumbnail, after.thumbnail) > CHANGE_LEVELS) & ~ignored


def differ(before: Picture, after: Picture, ignored: Mask) -> bool:
    return int(np.count_nonzero(changes(before, after, ignored))) > CHANGED_PIXELS


def _widened(cells: Mask) -> Mask:
    return cv2.dilate(cells.view(np.uint8), np.ones((3, 3), np.uint8)) > 0


class Allowance:
    """Work that is earned as the video plays, so that no kind of video costs much more than slides do."""

    def __init__(self, per_second: float, most: float) -> None:
        self._per_second, self._most = per_second, most
        self._left, self._time = most, 0.0

    def left(self, time: Seconds) -> float:
        self._left = min(self._most, self._left + max(time - self._time, 0) * self._per_second)
        self._time = max(time, self._time)
        return self._left

    def spend(self, work: float) -> None:
        self._left -= work
