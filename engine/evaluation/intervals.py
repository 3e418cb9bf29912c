"""95% intervals from a bootstrap over cases. Every system gets the same draws, so differences are paired."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Sums = NDArray[np.float64]

RESAMPLES = 2000
DIGITS = 3


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def resampled(rows: Sums) -> Sums:
    """[case, count] → [1 + resample, count]: the sums over the cases as they are, and over each draw of them."""
    random, cases = np.random.default_rng(0), len(rows)
    draws = (np.bincount(random.integers(cases, size=cases), minlength=cases) for _ in range(RESAMPLES))
    return np.array([rows.sum(0), *(times @ rows for times in draws)])


def ratio(part: Sums, whole: Sums) -> Sums:
    """NaN where there is nothing to count."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.where(whole > 0, part / whole, np.nan)


def means(cases: Sequence[Mapping[str, float | None]]) -> dict[str, Sums]:
    """Of each measure, as `resampled` gives them. None is a measure that does not apply to that case."""
    values = np.array([list(own.values()) for own in cases], float)
    totals, counted = np.hsplit(resampled(np.hstack([np.nan_to_num(values), ~np.isnan(values)])), 2)
    return dict(zip(cases[0], ratio(totals, counted).T, strict=True))


def estimate(values: Sums) -> Estimate | None:
    """Of a figure that was worked out from `resampled` sums."""
    if np.isnan(values[0]):
        return None
    low, high = np.nanpercentile(values[1:], [2.5, 97.5])
    return Estimate(*(round(float(value), DIGITS) + 0.0 for value in (values[0], low, high)))
