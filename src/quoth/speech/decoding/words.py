"""From tokens to words, with their times and confidences."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from quoth.speech.decoding.decoder import Tokens
from quoth.speech.vad import FRAME_S
from quoth.speech.windows import Window
from quoth.types.transcript import Word

_PAUSE_S = 0.25
"""No word has a longer silence within it."""
_PHRASE_ENDS = tuple("。，、！？；：")
"""Chinese and Japanese have no spaces, so their phrases stand as words."""


def timed_words(
    tokens: Sequence[int],
    scores: Sequence[float],
    starts: Sequence[int],
    window: Window,
    vocabulary: Tokens,
) -> Iterator[Word]:
    """`starts` has the window's frame for each token, and one more for the end of the text."""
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
    """A token lasts until the next, so a word may have been given a pause, and sound beyond it."""
    part = window[start : max(stop, start + 1)]
    frames = np.flatnonzero(part.voiced) if part.voiced.any() else np.arange(len(part))
    pauses = np.flatnonzero(np.diff(part.places[frames]) * FRAME_S > _PAUSE_S) + 1
    longest = max(reversed(np.split(frames, pauses)), key=len)
    return part[longest[0] : longest[-1] + 1]
