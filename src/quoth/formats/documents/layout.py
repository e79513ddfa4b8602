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
# So many lines before and after show where a column ends.
NEARBY_LINES = 12
# A page with more is a map or a chart, which has no order.
MAX_ORDERED_BLOCKS = 150

BROKEN_WORD_END = re.compile(r"\w[^\W\d]-$")
"""Not the grade "A-"."""
UNFINISHED = re.compile(r"(?:\w\w-|,|\s(?:a|an|and|by|for|from|in|of|on|or|the|to|with|&))$")
_ADDRESS = re.compile(r"\S*(?:://|www\.|\w@\w)\S*")
_LEADER = re.compile(r"(?:\. ?){6}")


class Line(NamedTuple):
    """A line of text, or a piece of one. Both axes are in page heights, from the top left corner."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    is_stressed: bool = False
    """Bold, coloured or underlined."""
    is_code: bool = False
    """In a typewriter's font."""

    def holds(self, other: "Line") -> bool:
        """Whether the other's centre lies within this."""
        return (
            self.top < other.middle < self.bottom and self.left < (other.left + other.right) / 2 < self.right
        )

    @property
    def width(self) -> float:
        return self.right - self.left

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


Placed = tuple[Block, list[Line]]
"""A block and its lines. A table's row has none."""
PageReader = Callable[[Any], list[Line]]
"""Reads the lines in a picture of a page, which is an array of rows of blue, green and red bytes."""


def joined_across(pieces: Iterable[Line]) -> list[Line]:
    """Words, in the order in which they are read, as lines."""
    runs: list[list[Line]] = []
    for piece in pieces:
        # A second bullet in a row begins another list.
        if runs and _is_beside(runs[-1][-1], piece) and not piece.text == runs[-1][0].text == "•":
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
        is_stressed=all(
            piece.is_stressed for piece in [each for each in pieces if _is_wording(each.text)] or pieces
        ),
        is_code=all(piece.is_code for piece in pieces),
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
    rows: list[list[Line]] = []
    for piece in sorted(pieces, key=lambda piece: piece.middle):
        if not (rows and is_level(rows[-1][0], piece)):
            rows.append([])
        rows[-1].append(piece)
    return [piece for row in rows for piece in sorted(row, key=lambda piece: piece.left)]


def in_columns(words: Sequence[Line]) -> list[Line]:
    """Two columns that come line by line, as a scan's do, one after the other. Others keep their order."""
    rows = level_runs(words)
    left, right = (
        min((word.left for word in words), default=0),
        max((word.right for word in words), default=0),
    )
    starts = [
        word.left
        for row in rows
        for before, word in pairwise(row)
        if _is_gap(before, word) and 1 / 3 < (word.left - left) / (right - left or 1) < 2 / 3
    ]
    edge = median_low(starts or [right])
    halves = [half for row in rows for half in _halves(row, edge)]
    long = [(side, len(joined(some).text) > PROSE_CHARACTERS / 2) for side, some in halves]
    pairs = sum(pair == ((-1, True), (1, True)) for pair in pairwise(long))
    if pairs < max(sum(is_long for _, is_long in long) / 5, 2):
        return list(words)
    # A line across both columns keeps its place.
    bands = (sorted(band, key=lambda half: half[0]) for _, band in groupby(halves, lambda half: not half[0]))
    return [word for band in bands for _, some in band for word in some]


def _is_gap(before: Line, word: Line) -> bool:
    # OCR gives whole lines, in boxes that may touch.
    return abs(word.left - before.right) > word.height / 2 or " " in before.text


def _halves(row: list[Line], edge: float) -> list[tuple[int, list[Line]]]:
    """The row's words before the right column's edge (-1) and after (1), or all (0) if it runs across."""
    slack = row[0].height * 2 / 3
    sides = groupby(row, lambda word: 1 if word.left > edge - slack else -(word.right < edge + slack))
    halves = [(side, list(some)) for side, some in sides]
    is_parted = all(_is_gap(left[-1], right[0]) for (_, left), (_, right) in pairwise(halves))
    return halves if is_parted and all(side for side, _ in halves) else [(0, row)]


def is_marker(word: str) -> bool:
    """Whether it is a list's bullet or number."""
    return bool(BULLET.fullmatch(f"{word} ") or NUMBERED_ITEM.fullmatch(f"{word} "))


def _is_wording(word: str) -> bool:
    return any(map(str.isalnum, word)) and not is_marker(word)


def is_level(one: Line, other: Line) -> bool:
    """Whether the two stand at the same height."""
    return min(one.bottom, other.bottom) - max(one.top, other.top) > min(one.height, other.height) / 2


def _is_beside(before: Line, piece: Line) -> bool:
    # Right-to-left scripts run the other way.
    gap = max(piece.left - before.right, before.left - piece.right)
    limit = COLUMN_GAP * max(before.height, piece.height)
    return is_level(before, piece) and (
        gap < limit
        or (before.is_code and piece.is_code and gap < 6 * limit)
        or (gap < 2 * limit and is_marker(before.text))
    )


def blocks_of(lines: Sequence[Line], heading_height: float | None = None) -> list[Placed]:
    """Paragraphs in the order of their first lines, each with its lines. Bullets are still in their text.

    For a page of prose, `heading_height` is the height above which a line is a heading's.
    """
    # On a slide, a letter by itself labels a diagram, or is part of a word written downwards.
    lines = [
        line
        for line in lines
        if line.is_code or (any(map(str.isalnum, line.text)) and (heading_height or len(line.text) > 1))
    ]
    widest = max((line.width for line in lines), default=0)
    pitches = sorted(below.top - above.top for above, below in pairwise(lines) if _is_under(above, below))
    groups: list[list[Line]] = []
    for at, line in enumerate(lines):
        group = next((each for each in groups[: -COLUMNS - 1 : -1] if _is_under(each[-1], line)), None)
        if (
            groups
            and _is_listing(groups[-1])
            and _is_listing([line])
            and 0 < line.top - groups[-1][-1].top < 3 * line.height
        ):
            group = groups[-1]
        elif not group or not _may_follow(group, line):
            group = None
        elif heading_height:
            pitch = pitches[len(pitches) // 4] if pitches else line.height
            near = lines[max(at - NEARBY_LINES, 0) : at + NEARBY_LINES]
            is_title = min(line.height, group[-1].height) > heading_height and _is_title(group, line)
            group = group if is_title or _runs_on_in_prose(group, line, near, pitch) else None
        elif not _runs_on_in_slide(group, line, widest):
            group = None
        if group:
            group.append(line)
        else:
            groups.append([line])
    return [(_block(group), group) for group in groups]


def _is_under(above: Line, line: Line) -> bool:
    overlaps = line.left < above.right and above.left < line.right
    return overlaps and above.height / 2 < line.top - above.top < LINE_PITCH * above.height


def _is_listing(lines: Sequence[Line]) -> bool:
    """Whether they are code. An address is often in the same font."""
    return lines[0].is_code and lines[-1].is_code and not _ADDRESS.fullmatch(lines[0].text)


def _is_title(group: list[Line], line: Line) -> bool:
    """Whether large type goes on in the same size: a title's lines are broken at will."""
    return (
        abs(line.height / group[-1].height - 1) < 0.02
        and not line.text[0].isdigit()
        and len(group) < 3
        and not is_finished(group[-1].text)
    )


def _may_follow(group: list[Line], line: Line) -> bool:
    above = group[-1]
    if max(above.height, line.height) > SIZE_RATIO * min(above.height, line.height):
        return False
    if BULLET.match(line.text) or _LEADER.search(above.text) or _is_listing(group):
        return False
    if NUMBERED_ITEM.match(line.text) and not _is_wrapped_number(group, line):
        return False
    if len(group) > 1 and line.top - above.top > PARAGRAPH_PITCH * (above.top - group[-2].top):
        return False
    return line.text[0].islower() or above.in_footer or not line.in_footer or len(group) > 1


def _is_wrapped_number(group: list[Line], line: Line) -> bool:
    """Whether the number that begins the line only goes on with a sentence, as after "due on March"."""
    above, is_in_item = group[-1], is_marker(group[0].text.partition(" ")[0])
    is_open = len(above.text) >= PROSE_CHARACTERS and (above.text[-1].islower() or above.text[-1] == ",")
    is_aligned = _hangs(group, line) if is_in_item else abs(line.left - above.left) < line.height / 4
    return (
        is_open
        and is_aligned
        and reach(above, line) > line.right
        and not re.match(r"\(?[1aiA][.)]", line.text)
    )


def reach(above: Line, line: Line) -> float:
    """Where the line above would have ended, had it taken this one's first word."""
    return above.right + line.width * (len(line.text.partition(" ")[0]) + 1) / len(line.text)


def _hangs(group: list[Line], line: Line) -> bool:
    return is_marker(group[0].text.partition(" ")[0]) and line.left > group[0].left + line.height / 4


def _runs_on_in_slide(group: list[Line], line: Line, widest: float) -> bool:
    above, end = group[-1], reach(group[-1], line)
    if UNFINISHED.search(above.text):
        return True
    # A point under another, whose bullet is a picture.
    if line.left > above.left + line.height and line.height < 0.95 * above.height and not _hangs(group, line):
        return False
    if end < max(each.right for each in [*group[-NEARBY_LINES:], line]):
        return False
    is_full = len(above.text) >= PROSE_CHARACTERS and end - above.left > FULL_LINE_SHARE * widest
    return line.text[0].islower() or ((_hangs(group, line) or is_full) and not is_finished(above.text))


def _runs_on_in_prose(group: list[Line], line: Line, near: Sequence[Line], pitch: float) -> bool:
    """`near` are the lines around, which show the column's edge, and `pitch` their usual distance."""
    above, is_lower = group[-1], line.text[0].islower()
    if len(group) == 1 and not is_lower and line.top - above.top > PARAGRAPH_PITCH * max(pitch, above.height):
        return False
    if UNFINISHED.search(above.text) or (
        is_lower and not is_finished(above.text) and len(above.text) > PROSE_CHARACTERS / 2
    ):
        return True
    column = [each for each in near if abs(each.left - above.left) < 4 * line.height and not each.is_code]
    is_justified = (
        abs(above.right - line.right) < line.height / 5 and len(above.text) > PROSE_CHARACTERS * 2 / 3
    )
    edge = max(
        each.right
        for each in [
            above,
            line,
            *(group[-NEARBY_LINES:] if group[1:] or is_lower or is_justified else column),
        ]
    )
    # The width of a word is a guess, so an open sentence gets the benefit of the doubt.
    if reach(above, line) + (0 if is_finished(above.text) else 1.5 * line.height) < edge:
        return False
    if is_lower or _hangs(group, line):
        return True
    if len(above.text) < PROSE_CHARACTERS * 2 / 3 or (
        above.is_stressed != line.is_stressed and is_finished(above.text)
    ):
        return False
    is_flush = line.left < above.left + line.height / 4 and (
        not group[1:] or line.left > above.left - line.height
    )
    return is_flush or not is_finished(above.text)


def with_title(placed: Sequence[Placed]) -> list[Placed]:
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


def _block(group: list[Line]) -> Block:
    in_margin = group[0].in_footer or group[-1].in_margin
    if not _is_listing(group):
        return Block(unwrapped("\n".join(line.text for line in group)), in_margin=in_margin)
    left = min(line.left for line in group)
    indented = (" " * min(round(2 * (line.left - left) / line.height), 40) + line.text for line in group)
    return Block("\n".join(indented), BlockKind.CODE, in_margin=in_margin)


def unwrapped(text: str) -> str:
    """Lines as one, with a mark where a hyphen ended one."""
    return re.sub(r"(?<=\w\w)-\n(?=\w)", LINE_END_HYPHEN, text).replace("\n", " ")


def in_reading_order(boxes: Sequence[Line]) -> list[int]:
    """Their positions as drawn, except that each waits for those that stand above it.

    Word draws a page's footer first, and a floating table or a text box first or last.
    """
    if len(boxes) > MAX_ORDERED_BLOCKS:
        return list(range(len(boxes)))
    above = {
        at: {
            other
            for other, each in enumerate(boxes)
            if each.bottom < box.top + each.height / 10
            and each.top < box.top
            and each.left < box.right
            and box.left < each.right
        }
        for at, box in enumerate(boxes)
    }
    order: list[int] = []
    while above:
        order.append(next(at for at, waits in above.items() if above.keys().isdisjoint(waits)))
        del above[order[-1]]
    return order
