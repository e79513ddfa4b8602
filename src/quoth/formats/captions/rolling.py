"""Rolling captions, as YouTube's are: each cue shows again the line before it."""

import re
from itertools import pairwise

from quoth.formats.captions.cue_text import TIME
from quoth.formats.captions.cues import Cue

# YouTube holds the finished line for 10 ms between cues; nothing new is said in so short a time.
HOLD_SECONDS = 0.05
# Of a file's cues, the share that must repeat a line: speakers do so too, but seldom.
ROLLING_SHARE = 0.3
# Broadcast captions roll up to four lines, of which one is new.
MAX_CARRIED_LINES = 3

_TIME_MARK = re.compile(f"{TIME}[^{TIME}]*{TIME}")


def unroll(cues: list[Cue]) -> list[Cue]:
    """The cues with each line once, if the file rolls; a line that is said twice stays twice."""
    if not cues:
        return cues
    lines = [[line for line in cue.text.split("\n") if line.strip()] for cue in cues]
    shown = [
        [_TIME_MARK.sub("", line).split() if TIME in line else line.split() for line in cue] for cue in lines
    ]
    holds = [_is_hold(cue) for cue in cues]
    carried = [0] + [
        _carried_lines(before, now, hold)
        for (before, now), hold in zip(pairwise(shown), holds[1:], strict=True)
    ]
    repeats = sum(map(bool, carried))
    is_tagged = any(TIME in cue.text for cue in cues)
    # One line over and over is a chant.
    moves_on = is_tagged or any(
        count and now[0] != now[-1] for count, now in zip(carried, shown, strict=True)
    )
    if not moves_on or repeats < max(1 if is_tagged or any(holds) else 2, ROLLING_SHARE * len(cues)):
        return cues
    return [
        Cue(cue.start, cue.end, "\n".join(own[count:]))
        for cue, own, count in zip(cues, lines, carried, strict=True)
    ]


def _is_hold(cue: Cue) -> bool:
    _, line_break, last_line = cue.text.rpartition("\n")
    return cue.end - cue.start <= HOLD_SECONDS or bool(line_break and not last_line.strip())


def _carried_lines(before: list[list[str]], now: list[list[str]], is_hold: bool) -> int:
    most = min(len(before), len(now) if is_hold else len(now) - 1, MAX_CARRIED_LINES)
    return next((count for count in range(most, 0, -1) if before[-count:] == now[:count]), 0)
