"""Lines placed on a page or a screen, gathered into titles, bullets and paragraphs."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, pairwise
from statistics import median_low
from typing import Any, NamedTuple

from quoth.formats.documents.deck import LINE_END_HYPHEN
from quoth.formats.documents.prose import FULL_LINE_SHARE, NUMBERED_ITEM, is_finished
from quoth.formats.documents.structure import BULLET
from quoth.types.document import Block
from quoth.types.transcript import BlockKind

# Headers and footers lie within this share of the page's height from its edge.
MARGIN_SHARE = 0.12
# Lines of a paragraph are at most this many line heights apart, top to top: Word's double spacing is 2.
LINE_PITCH = 2.2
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

_UNFINISHED = re.compile(r"(?:[-,]|\s(?:a|an|and|by|for|from|in|of|on|or|the|to|with))$")


class Line(NamedTuple):
    """A line of text, or a piece of one. Both axes are in page heights, from the top left corner."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    is_bold: bool = False

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def in_margin(self) -> bool:
        return self.in_footer or self.bottom < MARGIN_SHARE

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
    return list(map(joined, runs))


def joined(pieces: Sequence[Line]) -> Line:
    """Pieces that stand side by side, as one line."""
    # A bullet or a formula may be taller than the type, so the longest word gives the height.
    return max(pieces, key=lambda piece: len(piece.text))._replace(
        text=" ".join(piece.text for piece in pieces),
        left=min(piece.left for piece in pieces),
        right=max(piece.right for piece in pieces),
        is_bold=all(piece.is_bold for piece in pieces if not is_marker(piece.text)),
    )


def level_runs(pieces: Iterable[Line]) -> list[list[Line]]:
    """The pieces that follow one another at one height, however far apart."""
    runs: list[list[Line]] = []
    for piece in pieces:
        if runs and is_level(runs[-1][-1], piece):
            runs[-1].append(piece)
        else:
            runs.append([piece])
    return runs


def in_rows(pieces: Iterable[Line]) -> list[Line]:
    """Pieces of text in no order, from the top down and from left to right."""
    rows = level_runs(sorted(pieces, key=lambda piece: piece.middle))
    return [piece for row in rows for piece in sorted(row, key=lambda piece: piece.left)]


def in_columns(lines: Sequence[Line]) -> list[Line]:
    """Two columns that come line by line, as a scan's do, one after the other."""
    middle = (min(line.left for line in lines) + max(line.right for line in lines)) / 2 if lines else 0
    sides = [(line.left > middle) - (line.right < middle) for line in lines]
    long = [side for line, side in zip(lines, sides, strict=True) if len(line.text) > PROSE_CHARACTERS / 2]
    if min(long.count(-1), long.count(1)) < max(len(long) / 4, 2):
        return list(lines)
    # A line across both columns keeps its place.
    bands = groupby(zip(lines, sides, strict=True), lambda pair: not pair[1])
    return [line for _, band in bands for line, _ in sorted(band, key=lambda pair: pair[1])]


def is_marker(word: str) -> bool:
    """Whether it is a list's bullet or number."""
    return bool(BULLET.fullmatch(f"{word} ") or NUMBERED_ITEM.fullmatch(f"{word} "))


def is_level(one: Line, other: Line) -> bool:
    """Whether the two stand at the same height."""
    return min(one.bottom, other.bottom) - max(one.top, other.top) > min(one.height, other.height) / 2


def _is_beside(before: Line, piece: Line) -> bool:
    # Right-to-left scripts run the other way.
    gap = max(piece.left - before.right, before.left - piece.right)
    reach = COLUMN_GAP * max(before.height, piece.height)
    return is_level(before, piece) and (gap < reach or (gap < 2 * reach and is_marker(before.text)))


def blocks_of(
    lines: Sequence[Line], *, is_prose: bool = False, in_cell: bool = False
) -> list[tuple[Block, list[Line]]]:
    """Paragraphs in the order of their first lines, each with its lines. Bullets are still in their text."""
    # Outside a table, a letter by itself labels a diagram, or is part of a word written downwards.
    lines = [line for line in lines if in_cell or (any(map(str.isalnum, line.text)) and len(line.text) > 1)]
    widest = max((line.right - line.left for line in lines), default=0)
    pitches = [below.top - above.top for above, below in pairwise(lines) if _is_under(above, below)]
    pitch = sorted(pitches)[len(pitches) // 4] if is_prose and pitches else None
    groups: list[list[Line]] = []
    for line in lines:
        recent = groups[: -COLUMNS - 1 : -1]
        above = next((group for group in recent if _is_under(group[-1], line)), None)
        if above and _runs_on(above, line, widest, pitch):
            above.append(line)
        else:
            groups.append([line])
    return [
        (Block(_text(group), in_margin=group[0].in_footer or group[-1].in_margin), group) for group in groups
    ]


def _is_under(above: Line, line: Line) -> bool:
    overlaps = line.left < above.right and above.left < line.right
    return overlaps and above.height / 2 < line.top - above.top < LINE_PITCH * above.height


def _runs_on(group: list[Line], line: Line, widest: float, pitch: float | None) -> bool:
    """`pitch` is the usual distance between the lines of a page of prose."""
    above = group[-1]
    if max(above.height, line.height) > SIZE_RATIO * min(above.height, line.height):
        return False
    if BULLET.match(line.text) or NUMBERED_ITEM.match(line.text):
        return False
    usual = above.top - group[-2].top if len(group) > 1 else pitch and max(pitch, above.height)
    if (
        usual
        and line.top - above.top > PARAGRAPH_PITCH * usual
        and not (len(group) == 1 and line.text[0].islower())
    ):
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
    is_indented = line.left > group[0].left + line.height / 4
    hangs = is_marker(group[0].text.split()[0]) and is_indented
    is_full = len(above.text) >= PROSE_CHARACTERS and reach - above.left > FULL_LINE_SHARE * widest
    if pitch:
        is_alike = above.is_bold == line.is_bold or not is_finished(above.text)
        is_flush = line.left < above.left + line.height / 4 and (
            len(group) == 1 or line.left > above.left - line.height
        )
        return is_alike and (
            hangs or (len(above.text) >= PROSE_CHARACTERS and (is_flush or not is_finished(above.text)))
        )
    return (hangs or is_full) and not is_finished(above.text)


def with_title(placed: Sequence[tuple[Block, list[Line]]]) -> list[tuple[Block, list[Line]]]:
    """A slide's blocks, with its title first. That is in larger type, and has nothing beside it."""
    high = [
        each for each in placed if each[1] and each[1][0].top < TITLE_SHARE and not BULLET.match(each[0].text)
    ]
    if not (title := max(high, key=lambda each: each[1][0].height, default=None)):
        return list(placed)
    others, head = [each for each in placed if each is not title], title[1][0]
    lines = [line for _, group in others for line in group]
    usual = median_low([line.height for line in lines for _ in line.text] or [0])
    if head.height <= TITLE_RATIO * usual or any(
        is_level(head, line) and len(line.text) > PROSE_CHARACTERS / 2 for line in lines
    ):
        return list(placed)
    return [(title[0]._replace(kind=BlockKind.HEADING, level=1), title[1]), *others]


def _text(group: list[Line]) -> str:
    text = re.sub(r"(?<=\w)-\n(?=\w)", LINE_END_HYPHEN, "\n".join(line.text for line in group))
    return text.replace("\n", " ")
