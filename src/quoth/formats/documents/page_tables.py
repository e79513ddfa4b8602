"""Finding the tables among a page's words: by their ruled lines, or by columns that line up."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from statistics import median

from quoth.formats.documents.layout import (
    COLUMN_GAP,
    LINE_PITCH,
    Line,
    blocks_of,
    is_marker,
    joined,
    joined_across,
    level_runs,
)
from quoth.formats.documents.structure import cell_text, table_blocks
from quoth.types.document import Block

# In page heights, about three points: strokes that are this close meet.
NEAR = 0.004
# In line heights. TeX leaves a little more than this between columns, and justified text less between words.
GUTTER = 0.9
MAX_VALUE_WORDS = 3

Span = tuple[float, float]
Part = list[Line] | tuple[Block, ...]
"""Lines of text, or a table's rows."""


def parts_of(words: Sequence[Line], rules: Sequence[Line]) -> Iterator[Part]:
    """The page as tables and the lines between them, in the order of the words."""
    grids, tables, owners = list(_grids(rules)), {}, dict[Line, int]()
    for number, grid in enumerate(grids):
        if rows := grid.rows(inside := [word for word in words if grid.holds(word)]):
            tables[number] = rows
            owners |= dict.fromkeys(inside, number)
    for owner, some in groupby(words, owners.get):
        if owner is None:
            yield from _unruled(level_runs(some))
        elif owner in tables:
            yield tables.pop(owner)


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
                [rule for rule in across if any(abs(rule.left - x) < NEAR for x in walls)],
                down,
            )


class _Grid:
    """Strokes that touch one another."""

    def __init__(self, box: Line, level: list[Line], upright: list[Line]) -> None:
        self._box, self._level, self._upright = box, level, upright

    def holds(self, word: Line) -> bool:
        box = self._box
        return box.left < (word.left + word.right) / 2 < box.right and box.top < word.middle < box.bottom

    def rows(self, words: Sequence[Line]) -> tuple[Block, ...]:
        """None if it is only a frame around text."""
        lefts = [
            start
            for start, _ in _merged(
                ((x, x) for x in (self._box.left, *(r.left for r in self._upright))), NEAR
            )
        ]
        tops = [
            start
            for start, _ in _merged(((y, y) for y in (self._box.top, *(r.top for r in self._level))), NEAR)
        ]
        cells: dict[tuple[int, int, int], list[Line]] = defaultdict(list)
        for word in words:
            x, y = (word.left + word.right) / 2, word.middle
            walls = [rule.left for rule in self._upright if rule.top <= y <= rule.bottom and rule.left < x]
            floors = [rule.top for rule in self._level if rule.left <= x <= rule.right]
            top = max((floor for floor in floors if floor < y), default=tops[0])
            bottom = min((floor for floor in floors if floor >= y), default=None)
            end = len(tops) if bottom is None else bisect_right(tops, bottom) - 1
            cells[
                bisect_right(tops, top) - 1, end, bisect_right(lefts, max(walls, default=lefts[0])) - 1
            ].append(word)
        if len({column for _, _, column in cells}) < 2:
            return ()
        grid = {first: [""] * len(lefts) for first, _, _ in sorted(cells)}
        for (first, end, column), some in cells.items():
            for row in grid.keys() & range(first, max(end, first + 1)):
                grid[row][column] = f"{grid[row][column]} {_text(some)}".strip()
        is_bold = all(
            word.is_bold for (first, _, _), some in cells.items() if first == min(grid) for word in some
        )
        return tuple(table_blocks(grid.values(), has_header=is_bold))


def _text(words: Sequence[Line]) -> str:
    return cell_text(
        [block for block, _ in blocks_of([joined(run) for run in level_runs(words)], in_cell=True)]
    )


def _columns(rows: Sequence[Sequence[Line]]) -> list[Span]:
    """Where the words stand, between the gutters that all the rows leave. A bullet makes no column."""
    words = [word for row in rows for word in (row[1:] if row[1:] and is_marker(row[0].text) else row)]
    return _merged(((word.left, word.right) for word in words), GUTTER * words[0].height)


def _unruled(rows: list[list[Line]]) -> Iterator[Part]:
    lines, first = list[Line](), 0
    while first < len(rows):
        end, columns = first + 1, _columns(rows[first : first + 1])
        while (
            len(columns) > 1 and end < len(rows) and (wider := _with_row(columns, rows[end - 1], rows[end]))
        ):
            end, columns = end + 1, wider
        if len(columns) > 1 and (table := _aligned(rows[first:end], columns)):
            yield from (lines, table)
            lines = []
        else:
            lines += joined_across(word for row in rows[first:end] for word in row)
        first = end
    yield lines


def _with_row(columns: list[Span], above: list[Line], row: list[Line]) -> list[Span] | None:
    """The columns, if the row keeps to them: as a new row, or as the rest of a cell that was wrapped."""
    height, own = row[0].height, _columns([row])
    wider = _merged([*columns, *own], GUTTER * height)
    goes_on = row[0].text[0].islower() or row[0].left > columns[0][1]
    pitch = (row[0].top - above[0].top) / height
    is_near = 0 < pitch < (2 * LINE_PITCH if len(own) > 1 else LINE_PITCH * goes_on)
    return wider if is_near and len(wider) >= len(columns) else None


def _aligned(rows: list[list[Line]], columns: list[Span]) -> tuple[Block, ...]:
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
        return ()
    values = sum(any(_is_value(cell) for cell in row) for row in grid)
    is_terse = median(len(cell) for row in grid for cell in row) <= MAX_VALUE_WORDS
    is_bold = all(word.is_bold for cell in grid[0] for word in cell)
    if 2 * values < len(grid) and not (is_terse and len(grid) > 2 and (is_bold or len(columns) > 2)):
        return ()
    return tuple(table_blocks([[_text(cell) for cell in row] for row in grid], has_header=is_bold))


def _is_value(cell: list[Line]) -> bool:
    """A number, a date or a label."""
    return len(cell) <= MAX_VALUE_WORDS and any(re.search(r"\d|:$", word.text) for word in cell)
