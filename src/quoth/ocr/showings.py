"""From the lines on screen at each settled moment to slides, in which each line stands once."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from quoth.formats.documents.deck import Slide, likeness
from quoth.formats.documents.layout import Line, blocks_of, is_level, with_title
from quoth.types.transcript import Seconds

# A slide goes on while this share of its text stays. A line may be hidden or unsettled for this long.
KEPT_SHARE, BRIDGED_S = 0.6, 15.0
# Where a pen or a shoulder cuts a line, this many characters may be misread.
FRAYED = 2
# A pointer spoils as many. In a line this long, that is likelier than an edit, unless a number changed.
LONG_LINE = 25


class Showing(NamedTuple):
    start: Seconds
    end: Seconds
    lines: list[Line]


@dataclass(slots=True)
class _Stay:
    line: Line
    start: Seconds
    end: Seconds


def slides_of(showings: Iterable[Showing]) -> Iterator[Slide]:
    """The steps of a build-up, of typing or of scrolling are one slide, whose lines have their own times."""
    stays: list[_Stay] = []
    recent: list[_Stay] = []
    for showing in showings:
        recent = [stay for stay in recent if showing.start - stay.end <= BRIDGED_S]
        if stays and not _goes_on(recent, showing):
            yield _slide(stays)
            stays, recent = [], []
        fresh = []
        for line in showing.lines:
            earlier = [stay for stay in recent if _is_same(stay.line, line)]
            if not earlier:
                fresh.append(_Stay(line, showing.start, showing.end))
            for stay in earlier:
                if len(line.text) > len(stay.line.text) + FRAYED:
                    stay.start = showing.start
                if len(line.text) > len(stay.line.text):
                    stay.line = line
                stay.end = showing.end
        stays += fresh
        recent += fresh
    if stays:
        yield _slide(stays)


def _goes_on(recent: list[_Stay], showing: Showing) -> bool:
    latest = max((stay.end for stay in recent), default=None)
    shown = [stay.line for stay in recent if stay.end == latest]
    body = [line for line in shown if not line.in_footer] or shown
    kept = [line for line in body if any(_is_same(line, other) for other in showing.lines)]
    return bool(kept) and sum(len(line.text) for line in kept) >= KEPT_SHARE * sum(len(e.text) for e in body)


def _is_same(one: Line, other: Line) -> bool:
    """The same text anywhere, or a part of it in the same row."""
    part, whole = sorted((likeness(one.text), likeness(other.text)), key=len)
    is_over = is_level(one, other) and one.left < other.right and other.left < one.right
    if part == whole or not is_over:
        return part == whole
    if len(part) >= LONG_LINE and Levenshtein.distance(part, whole) <= FRAYED:
        return re.findall(r"\d+", part) == re.findall(r"\d+", whole)
    return (
        len(whole) - len(part) >= FRAYED
        and (part[FRAYED:-FRAYED] if len(part) > 4 * FRAYED else part) in whole
    )


def _slide(stays: list[_Stay]) -> Slide:
    blocks = []
    for start, together in groupby(sorted(stays, key=lambda stay: stay.start), lambda stay: stay.start):
        # Two parts of a line may both have grown into it.
        ends = {stay.line: stay.end for stay in together}
        for block, lines in with_title(blocks_of(sorted(ends, key=lambda line: line.top))):
            blocks.append(block._replace(start=start, end=max(ends[line] for line in lines)))
    return Slide(blocks)
