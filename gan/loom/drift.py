"""Slow randomness from day to day: a stationary Gaussian process of unit variance."""

import numpy as np
from scipy.optimize import nnls
from scipy.signal import lfilter

from gan.data import Days, Floats

# Autoregressions (lag in days, coefficient), which are mixed to match an autocorrelation.
PARTS = ((1, 0.0), (1, 0.5), (1, 0.85), (1, 0.97), (7, 0.7))
# The share of a correlation that is left once levels are blurred, bent and turned into days.
KEPT = 0.8
LAGS = np.arange(1, 22)


def fit(days: Days) -> Floats:
    """Return each part's share of the variance of `days.values`, which has a number a day."""
    values = days.values / (np.sqrt(np.mean(np.square(days.values))) or 1)
    sums, counts = [], []
    for lag in LAGS:
        before = days.earlier(int(lag))
        paired = before >= 0
        # Half the squared difference is 1 - correlation, and far steadier when that is high.
        sums.append(np.square(values[paired] - values[before[paired]]).sum() / 2)
        counts.append(paired.sum())
    found, weights = 1 - np.array(sums) / np.maximum(counts, 1), np.sqrt(np.array(counts) / LAGS)
    curves = np.array([(LAGS % lag == 0) * keep ** (LAGS / lag) for lag, keep in PARTS[1:]]).T
    shares = nnls(curves * weights[:, None], found * weights)[0] / KEPT
    shares *= min(1, max(0.95, shares.sum() * KEPT) / (shares.sum() or 1))
    return np.asarray(
        np.append(max(0, 1 - shares.sum()), shares) / max(1, shares.sum()), np.float32
    )


def run(shares: Floats, shocks: Floats) -> Floats:
    """Turn normal shocks (series, days, parts) into the process (series, days)."""
    total = np.zeros(shocks.shape[:2], np.float32)
    for share, (lag, keep), own in zip(shares, PARTS, np.moveaxis(shocks, 2, 0), strict=True):
        if share:
            fresh = np.where(np.arange(own.shape[1]) < lag, 1, np.sqrt(1 - keep**2))
            total += np.sqrt(share) * lfilter([1], [1, *[0] * (lag - 1), -keep], own * fresh)
    return total
