"""Bounds that reveal no single reading, and the scalings that a GAN's row can name."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gan.data import Floats
from gan.family import Arrays

# A value that this many days reach is nobody's secret.
CROWD = 10
# How far the fence stands beyond the tail's anchor, in widths of the tail.
FENCE_WIDTHS = 4


def robust_bounds(values: Floats) -> tuple[Floats, Floats]:
    """Return a low and a high bound along the first axis: (days, steps) gives two of (steps,).

    Fewer than `CROWD` readings far from the rest are ignored. A bound is a blend of the most
    extreme readings that remain, so it lies inside the data's range and is exact only where a
    crowd shares it, as with zeros or a cap.
    """
    columns = values.reshape(len(values), -1).T
    low = np.array([-_robust_top(-column) for column in columns], values.dtype)
    high = np.array([_robust_top(column) for column in columns], values.dtype)
    # Adding zero turns the -0.0 that negation leaves into 0.0.
    return low.reshape(values.shape[1:]) + 0, high.reshape(values.shape[1:])


def _robust_top(column: Floats) -> float:
    falling = np.sort(column)[::-1].astype(np.float64)
    crowd = min(CROWD, max(2, len(falling) // 4), len(falling))
    anchor = falling[crowd - 1]
    width = anchor - falling[min(4 * crowd, len(falling) // 2 + 1, len(falling) - 1)]
    top = falling[falling <= anchor + FENCE_WIDTHS * width][:crowd]
    # Averaging the distances from the top keeps a shared value exact.
    return float(top[0] - np.average(top[0] - top, weights=1 / np.arange(1, len(top) + 1)))


def bounds(values: Floats, raw_range: bool) -> tuple[Floats, Floats]:
    """Return each interval's raw extremes, or else its robust bounds."""
    return (values.min(axis=0), values.max(axis=0)) if raw_range else robust_bounds(values)


@dataclass(frozen=True)
class Scaling:
    """A map between the data's unit and the networks'. What `fit` returns is saved."""

    fit: Callable[[Floats, bool], Arrays]  # (values, raw_range)
    forward: Callable[[Arrays, Floats], Floats]
    inverse: Callable[[Arrays, Floats], Floats]


def _fit_range(values: Floats, raw_range: bool) -> Arrays:
    low, high = bounds(values, raw_range)
    return {"low": low, "high": high}


def _to_unit_range(fitted: Arrays, values: Floats) -> Floats:
    low, high = fitted["low"], fitted["high"]
    return (np.clip(values, low, high) - low) / np.where(high > low, high - low, 1)


def _from_unit_range(fitted: Arrays, scaled: Floats) -> Floats:
    low, high = fitted["low"], fitted["high"]
    return np.clip(low + scaled * (high - low), low, high)


min_max = Scaling(_fit_range, _to_unit_range, _from_unit_range)
