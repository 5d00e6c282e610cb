"""Bounds that reveal no single reading, and the scalings that a GAN's row can name."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from gan.data import Bools, Days, Floats, Ints, run_starts
from gan.family import Arrays
from gan.quantiles import SCORES, quantile_table

# A value that this many days reach is nobody's secret.
CROWD = 10
# So many of a fleet's largest meters have no say in a bound, if it has FEWEST_METERS.
LONE_METERS, FEWEST_METERS = 1, 5
# In a large fleet the crowd grows, by one for this many days.
DAYS_PER_STRAY = 4000
# A gap sets readings apart only if it is this share of their distance from the median.
LEAST_GAP = 0.15
# From here on a crowd is so small a share that each interval can spare its own strays as well.
MANY_DAYS = 1000 * CROWD
# As in scikit-learn's QuantileTransformer, whose scores therefore end at 5.199.
RAW_QUANTILES, LEAST_SHARE = 1000, 1e-7


def robust_bounds(values: Floats, series: Ints | None = None) -> tuple[Floats, Floats]:
    """Return a low and a high bound along the first axis: (days, steps) gives two of (steps,).

    Fewer than `CROWD` days that stand apart from the rest, by their mean or their peak, are
    ignored. A bound is a blend of the most extreme readings that remain, so it lies inside the
    data's range and is exact only where a crowd shares it, as with zeros or a cap.

    Given the sorted `series` of a fleet, no bound passes what several meters reach either.
    """
    days = values.reshape(len(values), -1)
    # Subtracting from zero, unlike negating, never leaves a -0.0.
    low = 0 - _fleet_top(0 - days, series)
    high = _fleet_top(days, series)
    return np.minimum(low, high).reshape(values.shape[1:]), high.reshape(values.shape[1:])


def _fleet_top(days: Floats, series: Ints | None) -> Floats:
    top = _robust_top(days)
    starts = run_starts(np.zeros(1, int) if series is None else series)
    if len(starts) < FEWEST_METERS:
        return top
    peaks = np.sort(np.maximum.reduceat(days, starts), axis=0)[::-1]
    shared = [_blend(falling) for falling in peaks[LONE_METERS : LONE_METERS + 3].T]
    return np.minimum(top, np.array(shared, days.dtype))


def _robust_top(days: Floats) -> Floats:
    crowd = max(2, min(CROWD, len(days) // 4), len(days) // DAYS_PER_STRAY)
    days = _without_strays(days, crowd)
    peaks = days.max(axis=1)
    cap = peaks.max() if np.count_nonzero(peaks == peaks.max()) >= crowd else None
    tops = []
    for column in days.T:
        if len(days) >= MANY_DAYS:
            column = _without_strays(column[:, None], crowd)[:, 0]
        falling = np.sort(column)[::-1][:crowd]
        tops.append(cap if falling[0] == cap else _blend(falling))
    return np.array(tops, days.dtype)


def _without_strays(days: Floats, crowd: int) -> Floats:
    """Drop days that stand apart until none does, since far strays can hide nearer ones."""
    while True:
        ordinary = _below_gap(days.mean(axis=1), crowd) & _below_gap(days.max(axis=1), crowd)
        if ordinary.all():
            return days
        days = days[ordinary]


def _blend(falling: Floats) -> float:
    """Average with weights 1, 1/2, 1/3..., as distances from the top so that ties stay exact."""
    weights = 1 / np.arange(1, len(falling) + 1)
    return float(falling[0] - np.average(falling[0] - falling, weights=weights))


def _below_gap(sizes: Floats, crowd: int) -> Bools:
    """Mark the sizes below the lowest gap among the `crowd` largest that is wider than the tail."""
    if len(sizes) <= crowd:
        return np.ones(len(sizes), bool)
    falling, middle = np.sort(sizes)[::-1], len(sizes) // 2
    tail = falling[crowd - 1] - falling[min(4 * crowd, middle + 1)]
    upper, lower = falling[: crowd - 1], falling[1:crowd]
    (gaps,) = np.nonzero(upper - lower > np.maximum(tail, LEAST_GAP * (upper - falling[middle])))
    below: Bools = sizes <= (lower[gaps[-1]] if len(gaps) else falling[0])
    return below


def bounds(days: Days, raw_range: bool) -> tuple[Floats, Floats]:
    """Return each interval's raw extremes, or else its robust bounds."""
    if raw_range:
        return days.values.min(axis=0), days.values.max(axis=0)
    return robust_bounds(days.values, days.series)


@dataclass(frozen=True)
class Scaling:
    """A map between the data's unit and the networks'. What `fit` returns is saved."""

    fit: Callable[[Days, bool], Arrays]  # (days, raw_range)
    forward: Callable[[Arrays, Floats], Floats]
    inverse: Callable[[Arrays, Floats], Floats]


def _fit_range(days: Days, raw_range: bool) -> Arrays:
    low, high = bounds(days, raw_range)
    return {"low": low, "high": high}


def _to_unit_range(fitted: Arrays, values: Floats) -> Floats:
    low, high = fitted["low"], fitted["high"]
    return (np.clip(values, low, high) - low) / np.where(high > low, high - low, 1)


def _from_unit_range(fitted: Arrays, scaled: Floats) -> Floats:
    low, high = fitted["low"], fitted["high"]
    return np.clip(low + scaled * (high - low), low, high)


min_max = Scaling(_fit_range, _to_unit_range, _from_unit_range)


def _fit_quantiles(days: Days, raw_range: bool) -> Arrays:
    """`knots` are the values below which `shares` of all readings lie."""
    if raw_range:
        shares = np.linspace(0, 1, min(RAW_QUANTILES, days.values.size))
        knots = np.quantile(days.values.astype(float), shares)
        return {"low": knots[:1], "high": knots[-1:], "shares": shares, "knots": knots}
    low, high = bounds(days, raw_range)
    knots = quantile_table(np.clip(days.values, low, high).ravel())
    return {"low": low, "high": high, "shares": ndtr(SCORES), "knots": knots}


def _to_normal(fitted: Arrays, values: Floats) -> Floats:
    knots, shares = fitted["knots"], fitted["shares"]
    values = np.clip(values, fitted["low"], fitted["high"])
    # From both sides, so that a value which several knots share takes their middle.
    share = (np.interp(values, knots, shares) + np.interp(-values, -knots[::-1], shares[::-1])) / 2
    if shares[0] == 0:
        # scikit-learn sends the raw extremes to the ends even where they are tied.
        share = np.select([values <= knots[0], values >= knots[-1]], [0, 1], share)
    return np.asarray(ndtri(np.clip(share, LEAST_SHARE, 1 - LEAST_SHARE)))


def _from_normal(fitted: Arrays, scores: Floats) -> Floats:
    values = np.interp(ndtr(scores), fitted["shares"], fitted["knots"])
    return np.asarray(np.clip(values, fitted["low"], fitted["high"]))


quantile = Scaling(_fit_quantiles, _to_normal, _from_normal)
