"""Lines placed on a page or a screen, gathered into titles, bullets and paragraphs."""

import re
from collections.abc import Callable, Iterable, Sequence
from statistics import median_low
from typing import Any, NamedTuple

from quoth.formats.documents.deck import LINE_END_HYPHEN
from quoth.types.document import Block
from quoth.types.transcript import BlockKind
from quoth.formats.documents.prose import FULL_LINE_SHARE, NUMBERED_ITEM, is_finished

# Headers and footers lie within this share of the page's height from its edge.
MARGIN_SHARE = 0.12
# Lines of a paragraph are at most this many line heights apart, top to top: double spacing is 1.75.
LINE_PITCH = 1.8
# Spacing this much wider than a paragraph's own ends it.
PARAGRAPH_PITCH = 1.2
# Lines whose heights differ by more than this ratio are set in different sizes.
SIZE_RATIO = 1.25
# A title is this much taller than the usual line, and starts within this share of the page's height.
TITLE_RATIO = 1.1
TITLE_SHARE = 0.45
# A gap of this many line heights parts two columns. Justified text stretches a space to about one.
COLUMN_GAP = 2.0
# How many paragraphs back a line looks for its own: columns may come line by line.
COLUMNS = 4
# A line as long as this is prose that may have been wrapped, whatever letter comes next.
PROSE_CHARACTERS = 45

_BULLET = re.compile(r"[•‣◦▪▫■□●○▶►▸▷➢➤❖◆✓✔·∙§]\s*|[-*–—>]\s+")
_UNFINISHED = re.compile(r"(?:[-,]|\s(?:a|an|and|by|for|from|in|of|on|or|the|to|with))$")


class Line(NamedTuple):
    """Both axes are in page heights, from the top left corner."""

    text: str
    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def in_footer(self) -> bool:
        return self.top > 1 - MARGIN_SHARE


PageReader = Callable[[Any], list[Line]]
"""Reads the lines in a picture of a page, which is an array of rows of blue, green and red bytes."""


def joined_across(pieces: Iterable[Line]) -> list[Line]:
    """Words, in the order in which they are read, as lines."""
    runs: list[list[Line]] = []
    for piece in pieces:
        if runs and _is_beside(runs[-1][-1], piece):
            runs[-1].append(piece)
        else:
            runs.append([piece])
    # A bullet or a formula may be taller than the type, so the longest word gives the height.
    return [
        max(run, key=lambda piece: len(piece.text))._replace(
            text=" ".join(piece.text for piece in run),
            left=min(piece.left for piece in run),
            right=max(piece.right for piece in run),
        )
        for run in runs
    ]


def rows_of(pieces: Iterable[Line]) -> list[Line]:
    """Pieces of text in no order as lines, from the top down and from left to right."""
    rows: list[list[Line]] = []
    for piece in sorted(pieces, key=lambda piece: piece.top + piece.bottom):
        if rows and is_level(rows[-1][0], piece):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return joined_across(piece for row in rows for piece in sorted(row, key=lambda piece: piece.left))


def is_level(one: Line, other: Line) -> bool:
    return min(one.bottom, other.bottom) - max(one.top, other.top) > min(one.height, other.height) / 2


def _is_beside(before: Line, piece: Line) -> bool:
    # Right-to-left scripts run the other way.
    gap = max(piece.left - before.right, before.left - piece.right)
    return is_level(before, piece) and gap < COLUMN_GAP * max(before.height, piece.height)


def blocks_of(lines: Sequence[Line]) -> list[tuple[Block, list[Line]]]:
    """The title, then the other blocks in the order of their first lines; each with its lines."""
    # A letter by itself labels a diagram, or is part of a word written downwards.
    lines = [line for line in lines if any(map(str.isalnum, line.text)) and len(line.text) > 1]
    if not lines:
        return []
    widest = max(line.right - line.left for line in lines)
    groups: list[list[Line]] = []
    for line in lines:
        above = next((group for group in groups[: -COLUMNS - 1 : -1] if _is_under(group[-1], line)), None)
        if above and _runs_on(above, line, widest):
            above.append(line)
        else:
            groups.append([line])
    title = _title(groups)
    groups.sort(key=lambda group: group is not title)
    return [
        (Block(_joined(group), BlockKind(group is title), int(group is title), in_margin=group[0].in_footer or group[-1].bottom < MARGIN_SHARE), group)
        for group in groups
    ]


def _is_under(above: Line, line: Line) -> bool:
    overlaps = line.left < above.right and above.left < line.right
    return overlaps and above.height / 2 < line.top - above.top < LINE_PITCH * above.height


def _runs_on(group: list[Line], line: Line, widest: float) -> bool:
    above = group[-1]
    if max(above.height, line.height) > SIZE_RATIO * min(above.height, line.height):
        return False
    if _BULLET.match(line.text) or NUMBERED_ITEM.match(line.text):
        return False
    if len(group) > 1 and line.top - above.top > PARAGRAPH_PITCH * (above.top - group[-2].top):
        return False
    if line.in_footer and not above.in_footer and not line.text[0].islower():
        return False
    if _UNFINISHED.search(above.text):
        return True
    following = (line.right - line.left) * (len(line.text.split()[0]) + 1) / len(line.text)
    reach = above.right + following
    if reach < max(earlier.right for earlier in [*group, line]):
        return False  # The next word would have fitted.
    if line.text[0].islower():
        return True
    hangs = _BULLET.match(group[0].text) and line.left > group[0].left + line.height / 4
    is_full = len(above.text) >= PROSE_CHARACTERS and reach - above.left > FULL_LINE_SHARE * widest
    return bool((hangs or is_full) and not is_finished(above.text))


def _title(groups: list[list[Line]]) -> list[Line] | None:
    high = [group for group in groups if group[0].top < TITLE_SHARE and not _BULLET.match(group[0].text)]
    tallest = max(high, key=lambda group: group[0].height, default=None)
    others = [line.height for group in groups if group is not tallest for line in group for _ in line.text]
    return tallest if tallest and tallest[0].height > TITLE_RATIO * median_low(others or [0]) else None


def _joined(group: list[Line]) -> str:
    text = re.sub(r"(?<=\w)-\n(?=\w)", LINE_END_HYPHEN, "\n".join(line.text for line in group))
    bullet = _BULLET.match(text)
    return text[bullet.end() if bullet else 0 :].replace("\n", " ")
