"""Cues that are on screen together, put one after another, since a transcript has one clock."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from quoth.formats.captions.cue_text import TURN
from quoth.formats.captions.cues import Cue, spread

MIN_OVERLAP_S = 1.0
"""Less than this is only the next speaker coming in early."""
MAX_WORDS_PER_SECOND = 7
"""Nobody is this fast. A cue that would have to be was still being said when the next began."""

_VOICE = re.compile(rf"{TURN}\S*")
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=[^\sa-z])")


def one_at_a_time(cues: list[Cue]) -> Iterator[Cue]:
    """`cues` are in the order of their starts. One that lingers beside the next was said before it."""
    cues = [cue for voices in _said_together(cues) for cue in (_in_turns(voices) if voices[1:] else voices)]
    groups = [list(group) for _, group in groupby(cues, lambda cue: cue.start)]
    for group, following in pairwise([*groups, []]):
        start, end = group[0].start, max(cue.end for cue in group)
        times = spread([cue.text for cue in group], start, min(end, following[0].start) if following else end)
        for cue, span in zip(group, pairwise(times), strict=True):
            yield Cue(*span, cue.text)


def _said_together(cues: list[Cue]) -> Iterator[list[Cue]]:
    together: list[Cue] = []
    longest = Cue(0, 0, "")
    for cue in cues:
        if together and not _talks_over(longest, cue):
            yield together
            together = []
        longest = cue if not together or cue.end > longest.end else longest
        together.append(cue)
    if together:
        yield together


def _talks_over(first: Cue, second: Cue) -> bool:
    if first.end - second.start < MIN_OVERLAP_S:
        return False
    ours, theirs = _VOICE.search(first.text), _VOICE.search(second.text)
    if ours and theirs and ours[0] != theirs[0]:
        return True
    return 0 < MAX_WORDS_PER_SECOND * (second.start - first.start) < len(first.text.split()) - 1


def _in_turns(cues: list[Cue]) -> Iterator[Cue]:
    """Sentences stay whole and near their own times. Where two overlap, the shorter gives way."""
    sentences = sorted(
        (each for cue in cues for each in _sentences(cue)), key=lambda each: each.start + each.end
    )
    start = min(each.start for each in sentences[:2])
    for this, following in pairwise(sentences):
        share = len(this.text) / (len(this.text) + len(following.text))
        overlap = max(0, this.end - following.start)
        end = max(start, round(this.end - (1 - share) * overlap, 3))
        yield Cue(start, end, this.text)
        start = max(end, following.start)
    yield Cue(start, max(start, *(each.end for each in sentences[-2:])), sentences[-1].text)


def _sentences(cue: Cue) -> Iterator[Cue]:
    texts, voice = _SENTENCE_END.split(cue.text), ""
    for text, span in zip(texts, pairwise(spread(texts, cue.start, cue.end)), strict=True):
        yield Cue(*span, f"{voice} {text}")
        voice = [voice, *_VOICE.findall(text)][-1]
