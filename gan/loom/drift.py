"""Slow randomness from day to day: a stationary Gaussian process of unit variance."""

import numpy as np

from gan.data import Days, Floats
from gan.loom.compiling import compiled

# Autoregressions (lag in days, coefficient), which are mixed to match an autocorrelation.
PARTS = ((1, 0.0), (1, 0.5), (1, 0.85), (1, 0.97), (7, 0.7))
# The share of a correlation that is left once levels are blurred, bent and turned into days.
KEPT = 0.8
LAGS = np.arange(1, 22)


def fit(days: Days) -> Floats:
    """Return each part's share of the variance of `days.values`, which has a number a day."""
    from scipy.optimize import nnls  # slow to import, and sampling does without

    values = days.values / (np.sqrt(np.mean(np.square(days.values))) or 1)
    sums, counts = [], []
    for lag in LAGS:
        before = days.earlier(int(lag))
        paired = before >= 0
        # Half the squared difference is 1 - correlation, and far steadier when that is high.
        sums.append(np.square(values[paired] - values[before[paired]]).sum() / 2)
        counts.append(paired.sum())
    found = 1 - np.array(sums) / np.maximum(counts, 1)
    weights = np.sqrt(np.array(counts) / LAGS)
    curves = np.array([(LAGS % lag == 0) * keep ** (LAGS / lag) for lag, keep in PARTS[1:]]).T
    shares = nnls(curves * weights[:, None], found * weights)[0] / KEPT
    shares *= min(1, max(0.95, shares.sum() * KEPT) / (shares.sum() or 1))
    return np.asarray(
        np.append(max(0, 1 - shares.sum()), shares) / max(1, shares.sum()), np.float32
    )


def shocks(streams: list[np.random.Generator], days: int) -> tuple[Floats, Floats]:
    """Return plain noise (series, days), and the shocks of a drift (series, days, parts)."""
    shape = (days, 1 + len(PARTS))
    noise = np.array([stream.standard_normal(shape, np.float32) for stream in streams])
    return noise[..., 0], noise[..., 1:]


def run(shares: Floats, shocks: Floats) -> Floats:
    """Turn normal shocks (series, days, parts) into the process (series, days)."""
    total = np.zeros(shocks.shape[:2], np.float32)
    for share, (lag, keep), own in zip(shares, PARTS, np.moveaxis(shocks, 2, 0), strict=True):
        if share:
            total += np.sqrt(share) * _autoregression(own.astype(np.float32, order="C"), lag, keep)
    return total


@compiled
def _autoregression(values: Floats, lag: int, keep: float) -> Floats:
    """Turn shocks into the process, in place."""
    for series in range(values.shape[0]):
        for day in range(lag, values.shape[1]):
            fresh = np.sqrt(1 - keep**2) * values[series, day]
            values[series, day] = keep * values[series, day - lag] + fresh
    return values
