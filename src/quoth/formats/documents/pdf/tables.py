"""A page's words as blocks. Its tables are found by their ruled lines, or by columns that line up."""

import math
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from quoth.formats.documents import layout
from quoth.formats.documents.layout import (
    COLUMN_GAP,
    LINE_PITCH,
    Line,
    Placed,
    is_level,
    is_marker,
    joined,
    level_runs,
)
from quoth.formats.documents.pdf.drawing import box_of
from quoth.formats.documents.structure import cell_text, table_blocks
from quoth.types.document import Block

# In page heights, about three points: strokes that are this close meet.
NEAR = 0.004
# In line heights. TeX leaves a little more than this between columns, and justified text less between words.
GUTTER = 0.9
MAX_VALUE_WORDS = 3
MAX_COLUMN_ROWS = 60
# In page heights. What begins lower is a footer, and is read after every column.
FOOT = 0.92

Span = tuple[float, float]


class Page(NamedTuple):
    """What a page shows: its words in the order of drawing, and its level and upright strokes."""

    number: int
    words: list[Line]
    rules: list[Line]
    is_wide: bool


class _Table(NamedTuple):
    rows: list[Block]
    words: Sequence[Line]


def placed_on(page: Page, heading_height: float | None = None) -> list[Placed]:
    """The page's blocks in the order in which they are read. `heading_height` is as for `blocks_of`."""
    units: list[list[Placed]] = []
    boxes: list[Line] = []
    parts = list(_parts(page))
    for part in parts:
        if isinstance(part, _Table):
            units.append([(row, []) for row in part.rows])
            box = _around(part.words)
            # A narrow table with no text beside it parts all that is above from all that is below.
            lines = (line for each in parts if isinstance(each, list) for line in each)
            is_alone = not any(box.top < line.middle < box.bottom for line in lines)
            boxes.append(box._replace(left=0, right=math.inf) if is_alone else box)
        else:
            for placed in layout.blocks_of(part, heading_height):
                units.append([placed])
                box = _around(placed[1])
                boxes.append(box._replace(left=0, right=math.inf) if box.top > FOOT else box)
    return [placed for at in layout.in_reading_order(boxes) for placed in units[at]]


def _around(lines: Sequence[Line]) -> Line:
    return box_of(corner for line in lines for corner in ((line.left, line.top), (line.right, line.bottom)))


def _parts(page: Page) -> Iterator[_Table | list[Line]]:
    """The page as tables and the lines between them, in the order of the words."""
    tables, owners = {}, dict[Line, int]()
    for number, grid in enumerate(_grids(page.rules)):
        if rows := grid.rows(
            inside := [word for word in page.words if grid.box.holds(word) and word not in owners]
        ):
            tables[number] = _Table(rows, inside)
            owners |= dict.fromkeys(inside, number)
    for owner, some in groupby(page.words, owners.get):
        if owner is None:
            yield from _unruled(_across(level_runs(layout.in_columns(list(some)))))
        elif owner in tables:
            yield tables.pop(owner)


def _across(rows: list[list[Line]]) -> list[list[Line]]:
    """With each value back beside its label, where a table was drawn one column after the other."""
    result: list[list[Line]] = []
    at = 0
    while at < len(rows):
        recent = (
            range(max(len(result) - MAX_COLUMN_ROWS, 0), len(result))
            if result and rows[at][0].top < result[-1][0].top
            else ()
        )
        first = next((each for each in recent if _is_paired(result[each], rows[at])), len(result))
        count = 0
        while (
            at + count < len(rows)
            and first + count < len(result)
            and _is_paired(result[first + count], rows[at + count])
        ):
            count += 1
        pairs = zip(result[first : first + count], rows[at : at + count], strict=True)
        numbered = sum(_is_value(label[:1]) or _is_value(value[:MAX_VALUE_WORDS]) for label, value in pairs)
        if count < 2 or 2 * numbered <= count:
            result.append(rows[at])
            at += 1
            continue
        for offset in range(count):
            result[first + offset] += rows[at + offset]
        at += count
    return result


def _is_paired(label: list[Line], value: list[Line]) -> bool:
    is_beside = is_level(label[-1], value[0]) and label[-1].right < value[0].left
    is_short = len(label) <= 3 * MAX_VALUE_WORDS and len(value) <= 2 * MAX_VALUE_WORDS
    return is_beside and is_short and not is_marker(value[0].text)


def _merged(spans: Iterable[Span], gap: float) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start - merged[-1][1] < gap:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _grids(rules: Sequence[Line]) -> Iterator["_Grid"]:
    upright = [rule for rule in rules if rule.height > rule.right - rule.left]
    level = [rule for rule in rules if rule.height < rule.right - rule.left]
    for top, bottom in _merged(((rule.top, rule.bottom) for rule in upright), NEAR):
        across = [rule for rule in level if top - NEAR < rule.top < bottom + NEAR]
        for left, right in _merged(((rule.left, rule.right) for rule in across), NEAR):
            down = [
                rule
                for rule in upright
                if top <= rule.top < bottom and left - NEAR < rule.left < right + NEAR
            ]
            # A stroke that reaches no upright one underlines a word.
            walls = [left, right, *(rule.left for rule in down)]
            yield _Grid(
                Line("", left, top, right, bottom),
                [rule for rule in across if any(abs(rule.left - x) < 2 * NEAR for x in walls)],
                down,
            )


class _Grid:
    """Strokes that touch one another."""

    def __init__(self, box: Line, level: list[Line], upright: list[Line]) -> None:
        self.box, self._level, self._upright = box, level, upright

    def rows(self, words: Sequence[Line]) -> list[Block]:
        """None if it is only a frame around text."""
        lefts = [
            start
            for start, _ in _merged(((x, x) for x in (self.box.left, *(r.left for r in self._upright))), NEAR)
        ]
        tops = [
            start
            for start, _ in _merged(((y, y) for y in (self.box.top, *(r.top for r in self._level))), NEAR)
        ]
        cells: dict[tuple[int, int, int, float], list[Line]] = defaultdict(list)
        for row in level_runs(words):
            y = row[0].middle
            walls = sorted(rule.left for rule in self._upright if rule.top - NEAR <= y <= rule.bottom + NEAR)
            for at, group in groupby(row, lambda word: bisect_right(walls, (word.left + word.right) / 2)):  # noqa: B023
                line = joined(some := list(group))
                x = (line.left + line.right) / 2
                floors = [rule.top for rule in self._level if rule.left - NEAR <= x <= rule.right + NEAR]
                first = bisect_right(tops, max((floor for floor in floors if floor < y), default=tops[0])) - 1
                end = min(
                    (bisect_right(tops, floor) - 1 for floor in floors if floor >= y), default=len(tops)
                )
                left, right = [self.box.left, *walls, self.box.right][at : at + 2]
                cells[first, end, max(bisect_right(lefts, left) - 1, 0), right - left] += some
        if len({column for _, _, column, _ in cells}) < 2:
            return []
        grid = {first: [""] * len(lefts) for first, *_ in sorted(cells)}
        for (first, end, column, width), some in cells.items():
            for at in grid.keys() & range(first, max(end, first + 1)):
                grid[at][column] = f"{grid[at][column]} {_text(some, width)}".strip()
        head = [joined(some) for (first, *_), some in cells.items() if first == min(grid)]
        return table_blocks(grid.values(), has_header=all(cell.is_stressed for cell in head))


def _text(words: Sequence[Line], width: float) -> str:
    """A cell's lines, of which those that were wrapped to its width are joined."""
    lines = [joined(run) for run in level_runs(words)]
    text = lines[0].text if lines else ""
    for above, line in pairwise(lines):
        # The cell's padding takes about a line's height.
        is_full = layout.reach(above, line) - above.left + 1.5 * line.height > width
        is_wrapped = (
            (is_full and not above.text.isdigit())
            or line.text[0].islower()
            or layout.UNFINISHED.search(above.text)
        )
        text += ("\n" if is_wrapped and not is_marker(line.text.partition(" ")[0]) else "\0") + line.text
    return cell_text(filter(None, layout.unwrapped(text).split("\0")))


def _columns(rows: Sequence[Sequence[Line]]) -> list[Span]:
    """Where the words stand, between the gutters that all the rows leave. A bullet makes no column."""
    words = [word for row in rows for word in (row[1:] if row[1:] and is_marker(row[0].text) else row)]
    return _merged(((word.left, word.right) for word in words), GUTTER * words[0].height)


def _unruled(rows: list[list[Line]]) -> Iterator[_Table | list[Line]]:
    lines, first = list[Line](), 0
    while first < len(rows):
        end, columns = first + 1, _columns(rows[first : first + 1])
        while (
            len(columns) > 1 and end < len(rows) and (wider := _with_row(columns, rows[end - 1], rows[end]))
        ):
            end, columns = end + 1, wider
        if len(columns) > 1 and (table := _aligned(rows[first:end], columns)):
            yield lines
            yield _Table(table, [word for row in rows[first:end] for word in row])
            lines = []
        else:
            lines += layout.joined_across(word for row in rows[first:end] for word in row)
        first = end
    yield lines


def _with_row(columns: list[Span], above: list[Line], row: list[Line]) -> list[Span] | None:
    """The columns, if the row keeps to them: as a new row, or as the rest of a cell that was wrapped."""
    height, own = row[0].height, _columns([row])
    wider = _merged([*columns, *own], GUTTER * height)
    goes_on = row[0].is_code == above[0].is_code and (row[0].text[0].islower() or row[0].left > columns[0][1])
    pitch = (row[0].top - above[0].top) / height
    is_near = 0 < pitch < (2 * LINE_PITCH if len(own) > 1 else LINE_PITCH * goes_on)
    return wider if is_near and len(wider) >= len(columns) else None


def _aligned(rows: list[list[Line]], columns: list[Span]) -> list[Block]:
    """None if the columns are running text side by side, or a page's footer."""
    starts, grid = [start for start, _ in columns[1:]], list[list[list[Line]]]()
    for row in rows:
        cells = [
            [word for word in row if bisect_right(starts, word.left) == at] for at in range(len(columns))
        ]
        if grid and (sum(map(bool, cells)) < 2 or (not cells[0] and row[0].text[0].islower())):
            grid[-1] = [above + cell for above, cell in zip(grid[-1], cells, strict=True)]
        else:
            grid.append(cells)
    if len(grid) == 1 and (
        rows[0][0].in_margin or starts[-1] - columns[-2][1] < COLUMN_GAP * rows[0][0].height
    ):
        return []
    if all(word.is_code for row in rows for word in row):
        return []
    is_numbered = all([word.text for word in row[0]] == [str(at)] for at, row in enumerate(grid, 1))
    if is_numbered and len(columns) == 2 and starts[0] - columns[0][1] < COLUMN_GAP * rows[0][0].height:
        return []
    values = sum(any(_is_value(cell) for cell in row) for row in grid)
    is_terse = median(len(cell) for row in grid for cell in row) <= MAX_VALUE_WORDS
    is_bold = all(word.is_stressed for cell in grid[0] for word in cell)
    if 2 * values < len(grid) and not (is_terse and len(grid) > 2 and (is_bold or len(columns) > 2)):
        return []
    return table_blocks(
        (
            [
                _text(cell, end - start + 1.5 * rows[0][0].height)
                for cell, (start, end) in zip(row, columns, strict=True)
            ]
            for row in grid
        ),
        has_header=is_bold,
    )


def _is_value(cell: list[Line]) -> bool:
    """A number, a date or a label."""
    return len(cell) <= MAX_VALUE_WORDS and any(re.search(r"\d|:$", word.text) for word in cell)
