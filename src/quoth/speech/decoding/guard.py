"""Noticing when a model has looped, skipped a passage, or written words for mere noise."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, starmap

import numpy as np

from quoth.speech.windows import Window
from quoth.types.transcript import Word

_LOOP_TOKENS, _LOOP_TURNS = 24, 3
"""People repeat themselves too, but seldom word for word this many times and for this long."""
_MAX_TURN_TOKENS = 60
_SKIPPED_S = 6.0
"""This much speech without a new token is no hesitation."""
_SUSPECT_S = 2.5
"""Whisper tidies away a false start in less. A longer run without a token may be a short sentence."""
_SLOWEST_TOKENS_A_SECOND = 1.8
"""Pauses aside, English has about four, and other languages more."""
_CROWD_WORDS, _CROWD_S = 4, 0.13
"""About five times as fast as the fastest speaker."""
_NO_SPEECH, _DOUBTFUL_SCORE = 0.6, -1.0
"""Whisper's own rule, in its probability of no speech and the text's mean log probability."""


def repeated_tail(tokens: Sequence[int]) -> int:
    """If the text ends in a loop, how many tokens follow its first turn."""
    for period in range(1, min(len(tokens) // _LOOP_TURNS, _MAX_TURN_TOKENS) + 1):
        if tokens[-1] == tokens[-1 - period]:
            span = max(period * _LOOP_TURNS, _LOOP_TOKENS)
            if span <= len(tokens) and tokens[-span:-period] == tokens[period - span :]:
                return span - period
    return 0


def skipped(window: Window, starts: Sequence[int]) -> list[Window]:
    """The parts of the window that have much speech and no token."""
    return [window[gap] for gap in _gaps(window, starts) if window[gap].speech_s > _SKIPPED_S]


def suspect_gap(window: Window, starts: Sequence[int]) -> slice | None:
    """The frames with the most speech and no token, if a short sentence could hide there."""
    gap = max(_gaps(window, starts), key=lambda frames: window[frames].speech_s)
    return gap if window[gap].speech_s > _SUSPECT_S else None


def is_crowded(words: Sequence[Word]) -> bool:
    """A phrase that is written twice, though said once, has no time of its own."""
    starts = [word.start or 0 for word in words]
    return any(last - first <= _CROWD_S for first, last in zip(starts, starts[_CROWD_WORDS:], strict=False))


def _gaps(window: Window, starts: Sequence[int]) -> Iterator[slice]:
    return starmap(slice, pairwise([0, *starts, len(window)]))


def is_thin(window: Window, tokens: Sequence[int]) -> bool:
    """A skip may not show as a gap: where a sentence is said twice, one copy is spread over both."""
    return window.speech_s > max(_SKIPPED_S, len(tokens) / _SLOWEST_TOKENS_A_SECOND)


def may_be_noise(no_speech: float) -> bool:
    return no_speech > _NO_SPEECH


def is_noise(no_speech: float, scores: Sequence[float]) -> bool:
    return may_be_noise(no_speech) and (not scores or float(np.mean(scores)) < _DOUBTFUL_SCORE)
