"""Confidence intervals for any figure computed from per-item counts."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 1_000
"""Enough to fix the ends of a 95% interval to the digits that are printed."""
CONFIDENCE = 0.95


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"


Figures = dict[str, Estimate]


def bootstrap(
    items: ArrayLike, statistic: Callable[[NDArray[np.float64]], float] = np.mean, *, seed: int = 0
) -> Estimate:
    """The statistic of the items, with its percentile interval. An item is a number or a row of counts."""
    rows = np.asarray(items, np.float64)
    random = np.random.default_rng(seed)
    draws = [statistic(rows[random.integers(len(rows), size=len(rows))]) for _ in range(RESAMPLES)]
    low, high = np.quantile(draws, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return Estimate(float(statistic(rows)), float(low), float(high))


def ratio(numerators: ArrayLike, denominators: ArrayLike) -> Estimate:
    """One sum over another, as in precision or word error rate; 0 where the second is 0."""
    return bootstrap(
        np.column_stack([np.asarray(numerators), np.asarray(denominators)]),
        lambda rows: float(rows[:, 0].sum() / total) if (total := rows[:, 1].sum()) else 0.0,
    )
