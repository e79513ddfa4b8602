"""Finding the tables in a grid, each with its titles and its rows of headers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from quoth.formats.sheets.periods import is_value, period, period_header
from quoth.formats.sheets.raw import Row, Spanned, at, filled, trimmed
from quoth.formats.sheets.spellings import written

HEADER_WITHIN_ROWS = 30
"""Titles and notes above a table take a few rows; the rest of these show how wide the table is."""
MAX_HEADER_ROWS = 3
MAX_HEADER_CHARACTERS = 60
MAX_TITLE_ROWS = 4
"""Between two tables."""
SAMPLE_ROWS = 8
"""Enough to see which columns hold numbers and dates."""

_UNIT = re.compile(r"[(\[].{1,12}[)\]]|[-%€$£]|[kcm]m|[km]g|mins?|EUR|USD|GBP")
_WORD = re.compile(r"[^\W\d_]")


@dataclass(slots=True)
class Region:
    """The rows of one table: those above its headers, its headers, and those under them."""

    above: list[Row]
    header: list[Row]
    body: list[Row]

    def header_parts(self) -> list[tuple[str, ...]]:
        """For each column, its header and the headers of the groups that it is in, from the top."""
        width = max(map(len, self.header), default=0)
        levels = [[written(at(row, n)) for n in range(width)] for row in self.header]
        for upper, lower in pairwise(levels):
            for n in range(1, width):
                if not upper[n] and lower[n] and lower[n - 1]:
                    upper[n] = upper[n - 1]
        return [tuple(filter(None, dict.fromkeys(parts))) for parts in zip(*levels, strict=True)]


def find_regions(grid: Sequence[Row]) -> list[Region]:
    """The tables of a grid, whether they stand side by side or one under another."""
    if 2 * sum(not row for row in grid) >= len(grid) - 1:  # A gap after every row sets nothing apart.
        grid = [row for row in grid if row]
    regions = [region for side in _sides(grid) for region in _stacked(side) if region.body]
    for region in regions:
        if len(region.header) > 1 and _axis(region.header[-1]) == "Date":
            (week, *dates), (first, *classes) = region.header[-1], region.body[0]
            if week != region.header[0][0] and first in ("", week) and period_header([week]) != "Date":
                # A week's number stands beside its dates, and belongs to the rows under them.
                region.header[-1], region.body[0] = ["", *dates], [week, *classes]
    return regions


def has_header(rows: Sequence[Row], *, is_marked: bool) -> bool:
    """Whether a document's table has a header: a row that is marked as one, or looks like one."""
    row, *below = rows[1:] if len(rows) > 1 and filled(rows[0]) == 1 else rows
    if not below or not (is_marked or (len(below) > 1 and (len(row) > 2 or _heads_values(row, below)))):
        return False
    texts = [str(cell) for cell in row]
    is_label = texts[0].endswith(":") and all(str(other[0]).endswith(":") for other in below[:1])
    is_brief = all(len(text) <= MAX_HEADER_CHARACTERS for text in texts) and not is_label
    return bool(_axis(row)) or (is_brief and _is_names([text for text in texts if text != "#"]))


def distinct_names(names: Sequence[str]) -> list[str]:
    """The names, numbered where they are blank or differ only in case, as SQL needs."""
    taken: dict[str, str] = {}
    for position, name in enumerate(names, 1):
        base = candidate = name.replace("\0", "") or f"Column {position}"
        copy = 1
        while candidate.lower() in taken:
            copy += 1
            candidate = f"{base} {copy}"
        taken[candidate.lower()] = candidate
    return list(taken.values())


def _sides(grid: Sequence[Row]) -> Iterator[Sequence[Row]]:
    """The grid, cut at each empty column that parts two tables and is no mere spacer."""
    head, start = grid[:HEADER_WITHIN_ROWS], 0
    for gap in range(2, max(map(len, head), default=0) - 2):
        if all(at(row, gap) == "" for rows in (head, grid) for row in rows if filled(row) > 1):
            left = [trimmed(list(row[start:gap])) for row in grid]
            if _are_apart(left, [row[gap + 1 :] for row in grid]):
                yield left
                start = gap + 1
    yield [row[start:] for row in grid] if start else grid


def _are_apart(left: Sequence[Row], right: Sequence[Row]) -> bool:
    ours, theirs = ([n for n, row in enumerate(side) if filled(row) > 1] for side in (left, right))
    if len(ours) < 2 or len(theirs) < 2:
        return False
    if {*left[ours[0]]} & {*right[theirs[0]]} - {""}:
        return True
    if all(
        any(n and filled(side[n - 1]) == 1 for n in rows[:1])
        for side, rows in ((left, ours), (right, theirs))
    ):
        return {*left[ours[0] - 1]} != {*right[theirs[0] - 1]}  # Each has a title of its own.
    # Notes beside a table have gaps, and another table has none.
    rows = [n for n, row in enumerate(right) if row and n >= theirs[0]]
    return ours[-1] != rows[-1] and rows[-1] - rows[0] == len(rows) - 1 and len(theirs) == len(rows) > 2


def _stacked(grid: Sequence[Row]) -> Iterator[Region]:
    head = [n for n, row in zip(range(10 * HEADER_WITHIN_ROWS), grid, strict=False) if row]
    head = head[:HEADER_WITHIN_ROWS] or [n for n, row in enumerate(grid) if row][:HEADER_WITHIN_ROWS]
    if len(head) < 2:
        return
    first = _header_position(grid, head)
    region, position = _opened(grid, [grid[n] for n in head if n < first], first)
    axes = [_axis(row) for row in region.header]
    while position < len(grid):
        row, start, kept = grid[position], None, []
        if not row:
            start = _next_header(grid, position, region)
        elif region.header and row == region.header[0]:
            start = position
        elif any(axes) and (axis := _axis(row)) and axis in axes:
            # As on a wall calendar, a new row of dates stands under the same days.
            start, kept = position, region.header[: axes.index(axis)]
        if start is None:
            if row:
                region.body.append(row)
            position += 1
            continue
        above = [row for row in grid[position:start] if row]
        if start == position and not kept and region.above and region.body and _is_title(region.body[-1]):
            above = [region.body.pop()]
        yield region
        region, position = _opened(grid, above, start)
        region.header[:0] = kept
        axes = [_axis(row) for row in region.header]
    yield region


def _header_position(grid: Sequence[Row], head: Sequence[int]) -> int:
    """The first row of names that is about as wide as the table."""
    widths = [_width(grid[n]) for n in head]
    usual = sorted(widths)[len(widths) * 3 // 4]
    for (n, width), (below, next_width) in pairwise(zip(head, widths, strict=True)):
        is_label = any(isinstance(cell, str) and cell.endswith(":") for cell in grid[n])
        is_caption = (
            width < usual <= next_width and _is_names(grid[below]) and (is_label or width < usual - 1)
        )
        # A narrow table may come before a wider one, whose rows set the usual width.
        heads_values = width > 1 and not is_label and _heads_values(grid[n], grid[n + 1 : n + 3], least=2)
        if (2 * width > usual and not is_caption) or heads_values or _axis(grid[n]):
            return n
    return head[0]


def _width(row: Row) -> int:
    return sum(cell != "" and not isinstance(cell, Spanned) for cell in row) if filled(row) > 1 else 1


def _next_header(grid: Sequence[Row], gap: int, region: Region) -> int | None:
    """Where another table's header is, if one follows this gap."""
    ahead = [n for n in range(gap, min(gap + 3 * MAX_TITLE_ROWS, len(grid) - 1)) if grid[n]]
    start = next((n for n in ahead[: MAX_TITLE_ROWS + 1] if filled(grid[n]) > 1), None)
    if start is None or not region.body or not region.header:
        return None
    row, header = grid[start], region.header[0]
    if row == header or (_axis(header) and _axis(row) == _axis(header)):
        return start
    below = _run(grid, start + 1)
    if not below or not _is_names(row):
        return None
    before, after = _value_columns(region.body[-SAMPLE_ROWS:]), _value_columns(below)
    repeats_a_name = any(cell != "" and cell == name for cell, name in zip(row, header, strict=False))
    is_titled = start != ahead[0]
    if _heads_values(row, below):
        return start if is_titled or repeats_a_name or before != after else None
    before |= {0} if period_header(at(other, 0) for other in region.body[-SAMPLE_ROWS:]) else set()
    after |= {0} if period_header(other[0] for other in (row, *below)) else set()
    is_whole = "" not in row and all(len(other) <= len(row) for other in below)
    is_other = bool(before) and all(
        at(other, n) != "" for other in (row, below[0]) for n in before if n < len(row)
    )
    return start if is_whole and not after and (is_other or (is_titled and len(row) != len(header))) else None


def _opened(grid: Sequence[Row], above: list[Row], start: int) -> tuple[Region, int]:
    """The table whose header is at `start`, with no body yet, and where its body begins."""
    header, end = [grid[start]], start + 1
    if above and start and above[-1] is grid[start - 1] and _is_groups_above(above[-1], header[0]):
        header.insert(0, above.pop())
    while len(header) < MAX_HEADER_ROWS and (below := _run(grid, end + 1)) and grid[end]:
        if all(_UNIT.fullmatch(str(cell)) for cell in grid[end] if cell != ""):
            units = (str(cell).strip("()[]- ") for cell in grid[end])
            pairs = zip_longest(header[-1], units, fillvalue="")
            header[-1] = [f"{name} ({unit})" if unit else name for name, unit in pairs]
        elif _is_subheader(header[-1], grid[end], below):
            header.append(grid[end])
        else:
            break
        end += 1
    dated = [n for n, cell in enumerate(header[0]) if period_header([cell]) == "Date"]
    below = _run(grid, end)
    if len(header) == 1 and any(period_header(at(row, n) for row in below) == "Date" for n in dated):
        return Region(above, [], []), start
    return Region(above, header, []), end


def _is_groups_above(upper: Row, header: Row) -> bool:
    """Whether a row that looked like a title puts the headers under it into groups."""
    names = [cell for cell in header if cell != ""]
    is_merged = any(isinstance(cell, Spanned) for cell in upper)
    if len(set(names)) < len(names):
        return filled(upper) > 1 and not str(upper[0]).endswith(":")
    return is_merged and upper[0] == "" and header[0] != ""


def _is_subheader(upper: Row, row: Row, below: Sequence[Row]) -> bool:
    if axis := _axis(row):
        columns = [n for n, cell in enumerate(row) if period(written(cell))]
        if axis == "Time" and not _value_columns(below).isdisjoint(columns):
            return False  # Scores, such as 2-3.
        return axis not in (_axis(upper), period_header(at(other, n) for other in below for n in columns))
    spans = {
        position
        for n in range(1, len(row))
        if "" not in (row[n], row[n - 1])
        and any(cell != "" for cell in upper[:n])
        and at(upper, n) in ("", at(upper, n - 1))
        for position in (n - 1, n)
    }
    if not spans:
        return False
    if any(isinstance(cell, Spanned) and cell == at(upper, n) for n, cell in enumerate(row)):
        return True
    # A column outside the groups has one header, in either row; a row of data would give it two.
    singles = [{cell, at(upper, n)} - {""} for n, cell in enumerate(row) if n not in spans]
    is_no_data = bool(singles) or filled(row) < len(row) or _heads_values(row, below)
    return _is_names(row) and is_no_data and all(len(single) < 2 for single in singles)


def _is_title(row: Row) -> bool:
    return filled(row) == 1 and row[0] != ""


def _run(grid: Sequence[Row], start: int) -> list[Row]:
    """The first few rows from here to the next gap."""
    rows = list(grid[start : start + SAMPLE_ROWS])
    return rows[: next((n for n, row in enumerate(rows) if not row), len(rows))]


def _is_names(row: Row) -> bool:
    return all(
        isinstance(cell, str) and _WORD.search(cell) and not is_value(cell) for cell in row if cell != ""
    )


def _axis(row: Row) -> str | None:
    """Day, Date, Time or Week, if the row names different ones, as the top of a timetable does."""
    found = [period(written(cell)) for cell in dict.fromkeys(row) if cell != ""]
    kinds = [about[0] for about in found if about]
    return next((kind for kind in kinds if kinds.count(kind) >= max(3, len(found) - 2)), None)


def _value_columns(rows: Sequence[Row]) -> set[int]:
    """The columns in which most cells are numbers, dates or times."""
    columns = ([cell for cell in cells if cell != ""] for cells in zip_longest(*rows, fillvalue=""))
    return {n for n, cells in enumerate(columns) if 2 * sum(map(is_value, cells)) > len(cells)}


def _heads_values(row: Row, below: Sequence[Row], least: int = 1) -> bool:
    """Whether these are names over at least so many rows that have numbers, dates or times."""
    alike = [other for other in below if filled(other) > 1 and (least == 1 or len(other) == len(row))]
    return len(alike) >= least and _is_names(row) and any(at(row, n) != "" for n in _value_columns(alike))
