"""How a cost grew with its input, whether that is too fast, and the table that shows it."""

from typing import NamedTuple

from .inputs import Inputs
from .trial import INTERFACES, PYTHON, Cost, Feature

FACTOR = 10
MAX_GROWTH = 1.5 * FACTOR
"""Linear work takes up to 13 times as long once it outgrows the caches. Quadratic work takes 100 times."""
MIN_S, MIN_MB = 0.002, 8
"""A smaller cost counts as this much: the scheduler and the allocator blur anything finer."""


class Growth(NamedTuple):
    usual: Cost
    large: Cost

    @property
    def time(self):
        return max(self.large.seconds, MIN_S) / max(self.usual.seconds, MIN_S)

    @property
    def memory(self):
        return max(self.large.rise_mb, MIN_MB) / max(self.usual.rise_mb, MIN_MB)


class Row(NamedTuple):
    feature: Feature
    usual: Inputs
    large: Inputs
    growths: dict[str, Growth]
    """By interface."""

    @property
    def sizes(self):
        return f"{self.usual.described} → {self.large.described}"

    def excesses(self, interface):
        growth = self.growths.get(interface)
        ratios = {"time": growth.time, "memory": growth.memory} if growth else {}
        return [
            f"{self.feature.name}, {self.sizes}, {interface}: {what} grows {ratio:.1f} times"
            for what, ratio in ratios.items()
            if ratio > MAX_GROWTH
        ]


def _line(cells):
    return f"| {' | '.join(cells)} |"


def heading():
    titles = ["Feature", "Input", *(f"{name}, {unit}" for name in INTERFACES for unit in ("s", "MB"))]
    return f"{_line(titles)}\n|{'---|' * len(titles)}"


def line(row):
    cells = [row.feature.title, row.sizes]
    for interface in INTERFACES:
        if growth := row.growths.get(interface):
            usual, large = growth
            memory = f" ({growth.memory:.1f}×)" if interface == PYTHON else ""
            cells.append(f"{_seconds(usual.seconds)} → {_seconds(large.seconds)} ({growth.time:.1f}×)")
            cells.append(f"{usual.peak_mb:.0f} → {large.peak_mb:.0f}{memory}")
        else:
            cells += ["", ""]
    return _line(cells)


def _seconds(seconds):
    return f"{seconds:.{3 if seconds < 0.1 else 2 if seconds < 10 else 1}f}"
