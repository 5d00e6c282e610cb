"""The Gaussian copula baseline: a quantile table for each interval, and their correlation."""

import numpy as np
from scipy.special import ndtri

from gan.data import Days, Floats, Ints
from gan.family import Fitted, Progress, Sampler
from gan.quantiles import normal_scores
from gan.sampling import independent_days
from gan.scaling import bounds
from gan.table import Copula, Training

MOST_KNOTS = 512
READINGS_PER_KNOT = 4
# Towards the identity, so that constant or duplicate intervals still have a Cholesky factor.
SHRINKAGE = 1e-6


def fit(row: Copula, days: Days, training: Training, progress: Progress) -> Fitted:
    low, high = bounds(days, training.raw_range)
    values = np.clip(days.values, low, high)
    count = len(values)
    edges = _block_edges(count)
    sums = np.add.reduceat(np.sort(values, axis=0), edges[:-1], axis=0, dtype=np.float64)
    knots = np.vstack([low, sums / np.diff(edges)[:, None], high])  # (knots, steps)
    ranks = np.concatenate([[0.5], (edges[:-1] + edges[1:]) / 2, [count - 0.5]])
    factor = np.linalg.cholesky(_score_correlation(values))
    progress(1.0)
    return Fitted(
        {"scores": ndtri(ranks / count), "knots": knots, "factor": factor.astype(np.float32)}
    )


def sampler(row: Copula, fitted: Fitted) -> Sampler:
    scores, knots, factor = (fitted.arrays[key] for key in ("scores", "knots", "factor"))
    steps = len(factor)

    def generate(noise: Floats) -> Floats:
        # einsum has one order of summation, where BLAS picks one by its thread count.
        correlated = np.einsum("dk,sk->sd", noise, factor)
        return np.column_stack(
            [np.interp(correlated[step], scores, knots[:, step]) for step in range(steps)]
        )

    return lambda draw: independent_days(draw, steps, steps, generate)


def _block_edges(count: int) -> Ints:
    """Split the ranks into blocks that are each averaged into a knot, finest in the tails."""
    shares = (1 - np.cos(np.linspace(0, np.pi, MOST_KNOTS))) / 2
    blocks = max(1, count // READINGS_PER_KNOT)
    edges: Ints = np.unique(np.rint(shares * blocks).astype(np.int64)) * count // blocks
    return edges


def _score_correlation(values: Floats) -> Floats:
    scores = np.array([normal_scores(column) for column in values.T])
    correlation: Floats = np.einsum("sd,td->st", scores, scores) / len(values) * (1 - SHRINKAGE)
    np.fill_diagonal(correlation, 1)
    return correlation
