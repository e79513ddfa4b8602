"""Words and their times, from the attention of the pass that decoded them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from quoth.models.whisper.encoder import TOKEN_SAMPLES
from quoth.models.whisper.tokenizer import Vocabulary
from quoth.speech.vad import FRAME_S, FRAME_SAMPLES
from quoth.speech.windows import Window
from quoth.types.arrays import Floats
from quoth.types.transcript import Word

_PAUSE_S = 0.25
"""No word has a longer silence within it."""
_PHRASE_ENDS = tuple("。，、！？；：")
"""Chinese and Japanese have no spaces, so their phrases stand as words."""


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


def timed_words(
    tokens: Sequence[int],
    scores: Sequence[float],
    starts: Sequence[int],
    window: Window,
    vocabulary: Vocabulary,
) -> Iterator[Word]:
    pieces = [vocabulary.piece(token) for token in tokens]
    breaks = [
        index
        for index, piece in enumerate(pieces)
        if not index or piece[:1].isspace() or pieces[index - 1].endswith(_PHRASE_ENDS)
    ]
    for first, stop in pairwise([*breaks, len(tokens)]):
        # A mark is given the pause that it stands for, and its probability says little about the word.
        said = [index for index in range(first, stop) if is_spoken(pieces[index])] or [first]
        start, end = _spoken_part(window, starts[said[0]], starts[said[-1] + 1]).stretch
        confidence = float(np.exp(sum(scores[index] for index in said)))
        for text in vocabulary.decode(tokens[first:stop]).split():
            yield Word(text, round(start, 2), round(end, 2), round(confidence, 3))


def is_spoken(piece: str) -> bool:
    # A token that is only a part of a letter decodes to the replacement character.
    return any(character.isalnum() or character == "\ufffd" for character in piece)


def _spoken_part(window: Window, start: int, stop: int) -> Window:
    """The warp leaves no frame unclaimed, so a word may have been given a pause, and sound beyond it."""
    part = window[start : max(stop, start + 1)]
    frames = np.flatnonzero(part.voiced) if part.voiced.any() else np.arange(len(part))
    pauses = np.flatnonzero(np.diff(part.places[frames]) * FRAME_S > _PAUSE_S) + 1
    longest = max(reversed(np.split(frames, pauses)), key=len)
    return part[longest[0] : longest[-1] + 1]
