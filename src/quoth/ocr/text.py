"""Finding and reading lines of text in a picture, with the two PP-OCR models in RapidOCR's wheel.

They run on Quoth's own runtime, so RapidOCR's code, which logs and may download, is never imported.
"""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import onnx
from numpy.typing import NDArray

from quoth.errors import ModelError
from quoth.models.runtime import Session, cores

# The detector takes sides that are multiples of the first, and the reader lines as high as the second.
SIDE_STEP, LINE_PIXELS = 32, 48
# The detector marks the core of each line; these are its makers' thresholds for a pixel and for a line,
# and the factor of area over perimeter by which a core is grown again.
PIXEL_SCORE, CORE_SCORE, REGROWTH = 0.3, 0.5, 1.6
# The mean probability of a line's characters. Print scores above 0.95, and shapes taken for text far less.
LEGIBLE = 0.85
# A slide's lines are read narrower than they are: as accurately, for less time.
NARROWING = 0.8

Image = NDArray[Any]
"""Rows of blue, green and red bytes."""


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    def of(self, image: Image) -> Image:
        return image[self.top : self.bottom, self.left : self.right]

    def in_heights(self, image: Image) -> tuple[float, float, float, float]:
        """Its sides, as shares of the image's height."""
        height = len(image)
        return self.left / height, self.top / height, self.right / height, self.bottom / height


class TextModels:
    def __init__(self) -> None:
        reader = _model("rec")
        self._detector, self._reader = Session(_model("det"), threads=cores()), Session(reader)
        listed = {entry.key: entry.value for entry in onnx.load(reader).metadata_props}["character"]
        self._characters = ["", *listed.splitlines(), " "]

    def find(self, image: Image, scale: float, min_aspect: float = 1) -> list[Box]:
        """The lines of `image`, seen `scale` times as large, that are `min_aspect` times as wide as high."""
        height, width = image.shape[:2]
        size = [max(round(side * scale / SIDE_STEP), 1) * SIDE_STEP for side in (width, height)]
        scores = self._detector(x=_input(image, size))[0][0, 0]
        cores_of_lines = cv2.dilate((scores > PIXEL_SCORE).view(np.uint8), np.ones((2, 2), np.uint8))
        to_image = np.array([width / size[0], height / size[1]] * 2)
        boxes = []
        for left, top, across, down in cv2.connectedComponentsWithStats(cores_of_lines)[2][1:, :4].tolist():
            core = Box(left, top, left + across, top + down)
            if across / min_aspect >= down > 2 and core.of(scores).mean() > CORE_SCORE:
                grown = np.array([-1, -1, 1, 1]) * REGROWTH * across * down / (2 * (across + down)) + core
                boxes.append(
                    Box(*np.clip(grown * to_image, 0, [width, height] * 2).round().astype(int).tolist())
                )
        return [box for box in boxes if box.of(image).size]

    def read(self, line: Image, narrowing: float = NARROWING) -> str:
        """Empty if it is not legible."""
        width = max(round(narrowing * LINE_PIXELS * line.shape[1] / line.shape[0]), LINE_PIXELS)
        scores = self._reader(x=_input(line, [width, LINE_PIXELS]))[0][0]
        best = scores.argmax(axis=1)
        emitted = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
        if not emitted.size or scores[emitted, best[emitted]].mean() < LEGIBLE:
            return ""
        return "".join(self._characters[index] for index in best[emitted])


@cache
def text_models() -> TextModels:
    return TextModels()


def _model(task: str) -> Path:
    folder = Path(str(distribution("rapidocr").locate_file("rapidocr/models")))
    if not (path := folder / f"PP-OCRv6_{task}_small.onnx").is_file():
        raise ModelError(f"{path} is missing. Install the ocr extra again: in a clone, pip install '.[ocr]'")
    return path


def _input(image: Image, size: list[int]) -> NDArray[np.float32]:
    method = cv2.INTER_AREA if size[1] < image.shape[0] else cv2.INTER_CUBIC
    resized = cv2.resize(image, size, interpolation=method).transpose(2, 0, 1)[None]
    return np.ascontiguousarray(resized, np.float32) / np.float32(127.5) - np.float32(1)
