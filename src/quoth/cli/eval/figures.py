"""The experiments' estimates, as JSON and as tables."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from quoth.cli.terminal import say

if TYPE_CHECKING:
    from quoth.evaluation.bootstrap import Estimate

JSON_DIGITS = 4
COLUMN_GAP = "   "

PlotOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw it: .png, .svg or .pdf.")]


def rounded(estimate: "Estimate") -> dict[str, float]:
    return {part: round(getattr(estimate, part), JSON_DIGITS) for part in ("value", "low", "high")}


def with_intervals(figures: Mapping[str, "Estimate"]) -> dict[str, Any]:
    """Each figure's value under its name, and all of their `intervals`."""
    parts = {name: rounded(estimate) for name, estimate in figures.items()}
    intervals = {name: [each["low"], each["high"]] for name, each in parts.items()}
    return {name: each["value"] for name, each in parts.items()} | {"intervals": intervals}


def titled(figures: Mapping[str, "Estimate"], titles: Mapping[str, str]) -> dict[str, "Estimate"]:
    return {title: figures[name] for name, title in titles.items()}


def print_table(corner: str, rows: Mapping[str, Mapping[str, "Estimate"]], spec: str = ".1%") -> None:
    """Every row has the same columns."""
    lines = [[corner, *next(iter(rows.values()))]]
    for name, cells in rows.items():
        lines.append([name, *(f"{estimate:{spec}}".replace("%", "") for estimate in cells.values())])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        say(COLUMN_GAP.join(map(str.ljust, line, widths)).rstrip())
