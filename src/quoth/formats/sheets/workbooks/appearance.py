"""What a sheet shows of its values: nothing that is hidden or struck out, and numbers in their formats."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from quoth.formats.sheets.raw import Spanned, Withheld, trimmed
from quoth.formats.sheets.spellings import written

Position = tuple[int, int]
"""A row and a column, from 0."""

_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')
_CURRENCY = re.compile(r"[€£¥]|EUR|USD|GBP|CHF|(?<!\[)\$")


class Style(NamedTuple):
    """As much of a cell's style as changes what it says."""

    currency: str = ""
    is_percent: bool = False
    digits: int = 0
    decimals: int = 0
    """The least that are shown before and after the point, as in `007` and `1.10`."""
    is_invisible: bool = False
    is_struck: bool = False


PLAIN = Style()


@dataclass(slots=True)
class Appearance:
    """What calamine does not tell of one sheet."""

    rows: int = 0
    columns: int = 0
    """The extent of its cells that are not empty."""
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merged: list[tuple[Position, Position]] = field(default_factory=list)
    styles: dict[Position, Style] = field(default_factory=dict)
    """Only those that are not `PLAIN`."""
    shown: dict[Position, Any] = field(default_factory=dict)
    """What stands in place of a stored value, such as the words of a cell that are not struck out."""
    uncalculated: set[Position] = field(default_factory=set)
    """Formulas whose results the file does not hold."""

    def strike_part(self, position: Position, rest: str) -> None:
        """Note a cell in which single words are struck out, and what is left of it."""
        if rest.strip():
            self.shown[position] = rest
        self.styles[position] = Style(is_struck=not rest.strip())


@lru_cache(maxsize=1024)
def style_of(number_format: str, *, is_struck: bool) -> Style:
    """From one of Excel's number formats, such as `0.0%`."""
    positive = number_format.partition(";")[0]
    pattern = _LITERAL.sub("", positive)
    zeros = re.fullmatch(r"(0+)(?:\.(0+))?", pattern)
    return Style(
        found[0] if (found := _CURRENCY.search(positive)) else "",
        "%" in pattern,
        len(zeros[1]) if zeros and len(zeros[1]) > 1 else 0,
        len(zeros[2] or "") if zeros else 0,
        number_format == ";;;",
        is_struck,
    )


def as_shown(values: list[list[Any]], appearance: Appearance) -> tuple[list[list[Any]], list[str]]:
    """The grid as its owner sees it, and warnings of what was left out."""
    grid = [[_plain(cell) for cell in row] for row in values]
    width = max([appearance.columns, *map(len, grid[:1])])
    grid += [[] for _ in range(appearance.rows - len(grid))]
    for cells in grid:
        cells += [""] * (width - len(cells))
    for (row, column), cell in appearance.shown.items():
        grid[row][column] = _plain(cell)
    struck = set()
    for (row, column), style in appearance.styles.items():
        if grid[row][column] != "":
            grid[row][column] = _formatted(grid[row][column], style)
            if style.is_struck:
                struck.add((row, column))
    hidden_rows = {row for row in appearance.hidden_rows if row < len(grid) and _has_content(grid[row])}
    hidden_columns = {n for n in appearance.hidden_columns if n < width and any(row[n] != "" for row in grid)}
    # A total of the cells that do have values would be wrong, so none of such a column is read.
    unknown = {n for row, n in appearance.uncalculated if row not in appearance.hidden_rows} - hidden_columns
    for row, column in struck:
        grid[row][column] = Withheld()
    struck_rows = _struck_rows(grid, struck)
    _spread(grid, appearance.merged)
    counts = {
        "hidden row{}": len(hidden_rows),
        "hidden column{}": len(hidden_columns),
        "struck-out row{}": len(struck_rows),
        "struck-out cell{}": sum(row not in struck_rows for row, _ in struck),
        "column{} of formulas that were saved without values; open the file and save it again": len(unknown),
    }
    warnings = [
        f"left out {count:,} {what.format('s' * (count > 1))}" for what, count in counts.items() if count
    ]
    kept = _without_rows(grid, appearance.hidden_rows, struck_rows)
    if gone := appearance.hidden_columns | unknown:
        kept = [[cell for n, cell in enumerate(row) if n not in gone] for row in kept]
    return [trimmed(row) for row in kept], warnings


def _plain(cell: Any) -> Any:
    return cell.strip() if type(cell) is str else str(cell).upper() if type(cell) is bool else cell


def _has_content(row: list[Any]) -> bool:
    return row.count("") < len(row)


def _formatted(cell: Any, style: Style) -> Any:
    """A format adds its sign and its zeros, but no digit is rounded away."""
    if style.is_invisible:
        return Withheld()
    if not isinstance(cell, int | float):
        return cell
    text = written(float(cell * 100 if style.is_percent else cell))
    whole, _, fraction = text.partition(".")
    fraction = fraction.ljust(style.decimals, "0")
    shown = (
        style.currency + whole.zfill(style.digits) + "." * bool(fraction) + fraction + "%" * style.is_percent
    )
    return cell if shown == text or "e" in text else shown


def _struck_rows(grid: list[list[Any]], struck: set[Position]) -> set[int]:
    """The rows of which more was struck out than is left."""
    counts = Counter(row for row, _ in struck)
    return {row for row, count in counts.items() if count > len(grid[row]) - grid[row].count("")}


def _spread(grid: list[list[Any]], merged: list[tuple[Position, Position]]) -> None:
    for (top, left), (bottom, right) in merged:
        for first in grid[top][left : left + 1] if top < len(grid) else ():
            copy = Spanned(first) if type(first) is str else first
            for row in grid[top : bottom + 1]:
                row[left : right + 1] = [copy] * len(row[left : right + 1])
            grid[top][left] = first


def _without_rows(grid: list[list[Any]], hidden: set[int], struck: set[int]) -> list[list[Any]]:
    """An empty cell under a row that goes must not come to mean the cell above that row."""
    kept: list[list[Any]] = []
    passed_on: dict[int, Any] = {}
    for position, row in enumerate(grid):
        if position in hidden or position in struck:
            passed_on |= {
                n: Withheld() for n, cell in enumerate(row) if cell != "" or isinstance(cell, Withheld)
            }
            if position not in hidden and row[0] != "":
                passed_on[0] = row[0]  # Its week still heads the rows under it.
            continue
        if passed_on and _has_content(row):
            row = [passed_on.get(n, cell) if cell == "" else cell for n, cell in enumerate(row)]
        passed_on = {}
        kept.append(row)
    return kept
