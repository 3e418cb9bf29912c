"""Agreement between reviewers, and 95% intervals in which the person is the unit."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from scipy.special import ndtri, stdtrit

_UPPER_TAIL = 0.975
_Z = float(ndtri(_UPPER_TAIL))


class Agreement(NamedTuple):
    kappa: float | None  # None where only one label was ever given
    observed: float
    items: int


class Estimate(NamedTuple):
    value: float
    low: float | None  # None where there are too few people to tell
    high: float | None
    people: int
    error: float = 0.0  # the standard error


class Moments(NamedTuple):
    """Sums over people of each one's total `y`, and of the number `x` of things that it is a total of."""

    people: int
    y: float
    x: float
    yy: float
    xx: float
    xy: float

    @classmethod
    def of(cls, totals: Iterable[tuple[float, float]]) -> Moments:
        rows = [(1, y, x, y * y, x * x, x * y) for y, x in totals]
        return cls(*map(sum, zip(*rows, strict=True))) if rows else cls(0, 0, 0, 0, 0, 0)


def fleiss_kappa(items_by_ballots: Mapping[tuple[str, ...], int]) -> Agreement | None:
    """Fleiss (1971), with each item weighing the same whether it has two reviewers or more."""
    shared = {ballots: count for ballots, count in items_by_ballots.items() if len(ballots) > 1}
    if not (total := sum(shared.values())):
        return None
    observed = 0.0
    shares: dict[str, float] = {}
    for ballots, count in shared.items():
        for label, times in Counter(ballots).items():
            observed += count / total * times * (times - 1) / (len(ballots) * (len(ballots) - 1))
            shares[label] = shares.get(label, 0) + count / total * times / len(ballots)
    expected = sum(share**2 for share in shares.values())
    return Agreement((observed - expected) / (1 - expected) if len(shares) > 1 else None, observed, total)


def ratio(sums: Moments, most: float = math.inf) -> Estimate | None:
    """Σy / Σx, with the cluster-robust error of a ratio and Student's t. With every x = 1, a plain mean.

    One talkative person thus adds little certainty. The interval is cut off at 0 and at `most`.
    """
    if not sums.x:
        return None
    value, n = sums.y / sums.x, sums.people
    scatter = sums.yy - 2 * value * sums.xy + value**2 * sums.xx
    if n < 2 or scatter <= 1e-9:  # people who all agree show no spread, which is not to say that there is none
        return Estimate(value, None, None, n)
    error = math.sqrt(n / (n - 1) * scatter) / sums.x
    margin = float(stdtrit(n - 1, _UPPER_TAIL)) * error
    return Estimate(value, max(0.0, value - margin), min(most, value + margin), n, error)


def share(some: int, people: int) -> Estimate | None:
    """Wilson's (1927) interval."""
    if not people:
        return None
    value, pull = some / people, _Z**2 / people
    centre = (value + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * value * (1 - value) + pull**2 / 4) / (1 + pull)
    return Estimate(value, max(0.0, centre - margin), min(1.0, centre + margin), people)


def difference_of_ratios(treated: Estimate, control: Estimate) -> Estimate:
    """Welch's (1947) interval."""
    value, pair = treated.value - control.value, (treated, control)
    people, variance = sum(one.people for one in pair), sum(one.error**2 for one in pair)
    if not variance or min(one.people for one in pair) < 2:
        return Estimate(value, None, None, people)
    freedom = variance**2 / sum(one.error**4 / (one.people - 1) for one in pair)
    margin = float(stdtrit(freedom, _UPPER_TAIL)) * math.sqrt(variance)
    return Estimate(value, value - margin, value + margin, people, math.sqrt(variance))


def difference_of_shares(treated: Estimate, control: Estimate) -> Estimate:
    """Newcombe's (1998) interval, from the two of Wilson's."""
    (a, a_low, a_high), (b, b_low, b_high) = ((one.value, one.low or 0, one.high or 0) for one in (treated, control))
    low, high = a - b - math.hypot(a - a_low, b_high - b), a - b + math.hypot(a_high - a, b - b_low)
    return Estimate(a - b, low, high, treated.people + control.people)


def quantile(counts: Sequence[tuple[float, int]], fraction: float) -> float | None:
    """Of values that are given with how often each occurs."""
    left = fraction * sum(count for _, count in counts)
    for value, count in sorted(counts):
        left -= count
        if left <= 0:
            return value
    return None
