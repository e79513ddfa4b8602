"""When each token was said, from the attention of the pass that decoded it."""

import numpy as np
from numpy.typing import NDArray

from quoth.models.whisper.encoder import TOKEN_SAMPLES
from quoth.speech.vad import FRAME_SAMPLES
from quoth.speech.windows import Window
from quoth.types.arrays import Floats


def token_starts(attention: Floats, sizes: NDArray[np.intp], window: Window) -> list[int]:
    """The window's frame at which each step's token starts. The last step is the one that ended the text."""
    length = len(window) * FRAME_SAMPLES // TOKEN_SAMPLES
    attention = attention[..., : np.searchsorted(sizes.cumsum(), length) + 1]
    scores = (attention - attention.mean(axis=1, keepdims=True)) / (
        attention.std(axis=1, keepdims=True) + 1e-12
    )
    edged = np.pad(scores, ((0, 0), (0, 0), (1, 1)), "edge")
    before, after = edged[..., :-2], edged[..., 2:]
    median = np.clip(scores, np.minimum(before, after), np.maximum(before, after))
    unmerged = np.repeat(median.mean(axis=0), sizes[: scores.shape[-1]], axis=1)
    # A neutral row takes whatever comes before the first word.
    columns = warp(np.pad(unmerged[:, :length], ((1, 0), (0, 0))))[1:]
    return [column * TOKEN_SAMPLES // FRAME_SAMPLES for column in columns]


def warp(scores: Floats) -> list[int]:
    """Dynamic time warping: the column at which the best path from corner to corner enters each row."""
    sums = np.pad(scores.cumsum(axis=1, dtype=np.float64), ((0, 0), (1, 0)))
    # Rows are taken whole: the best path to a cell is a running maximum over the columns of entry.
    totals = [sums[0, 1:]]
    entries: list[NDArray[np.float64]] = []
    for row in sums[1:]:
        above = totals[-1]
        entries.append(np.maximum(above, np.append(-np.inf, above[:-1])) - row[:-1])
        totals.append(np.maximum.accumulate(entries[-1]) + row[1:])

    starts, column = [], scores.shape[1] - 1
    for entry, above in zip(reversed(entries), reversed(totals[:-1]), strict=True):
        column = int(entry[: column + 1].argmax())
        starts.append(column)
        if column and above[column - 1] >= above[column]:
            column -= 1
    return [0, *reversed(starts)]
