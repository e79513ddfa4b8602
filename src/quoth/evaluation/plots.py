"""Estimates with their intervals, as grouped bars. They lie flat, so that long names have room."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

from quoth.errors import SourceError, UsageError
from quoth.evaluation.bootstrap import Estimate

SUFFIXES = (".png", ".svg", ".pdf")
GROUP_WIDTH = 0.8
"""Of the distance between two groups."""
WIDTH_INCHES, MARGINS_INCHES, BAR_INCHES = 7.5, 1.2, 0.22


def check_plot(path: Path | None) -> None:
    """Refuse a plot that could not be drawn, before a long experiment rather than after it."""
    if path is None:
        return
    if path.suffix.lower() not in SUFFIXES:
        raise UsageError(f"{path}: a plot's name must end in one of {', '.join(SUFFIXES)}.")
    if not path.parent.is_dir():
        raise UsageError(f"{path}: there is no folder {path.parent}.")
    if not find_spec("matplotlib"):
        raise UsageError("Plots need matplotlib: in a clone, pip install '.[plot]'")


def plot(path: Path, groups: Mapping[str, Mapping[str, Estimate]], measure: str) -> None:
    """A group of bars for each outer name, and a colour for each inner one. `measure` labels the axis."""
    from matplotlib.figure import Figure

    series = list(dict.fromkeys(name for bars in groups.values() for name in bars))
    width = GROUP_WIDTH / len(series)
    height = MARGINS_INCHES + BAR_INCHES * len(groups) / width
    figure = Figure(figsize=(WIDTH_INCHES, height), layout="constrained")
    axes = figure.subplots()
    for index, name in enumerate(series):
        shift = (index - (len(series) - 1) / 2) * width
        found = {place + shift: bars[name] for place, bars in enumerate(groups.values()) if name in bars}
        axes.barh(list(found), [each.value for each in found.values()], width, label=name)
        lows, highs = zip(*((each.low, each.high) for each in found.values()), strict=True)
        axes.hlines(list(found), lows, highs, color="black", linewidth=1)
    axes.set_yticks(range(len(groups)), list(groups), parse_math=False)
    axes.invert_yaxis()
    axes.set_xlabel(f"{measure}, with 95% intervals")
    figure.legend(loc="outside upper center", ncols=min(len(series), 4), frameon=False)
    try:
        figure.savefig(path, dpi=150)
    except OSError as error:
        raise SourceError(path, f"cannot be written: {error.strerror}") from error
