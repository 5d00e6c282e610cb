"""Distributions as tables of quantiles at fixed normal scores."""

import numpy as np
from scipy.special import ndtr, ndtri

from gan.data import Floats

SCORES = np.linspace(-3.5, 3.5, 57)


def quantile_table(values: Floats) -> Floats:
    """From means of three neighbouring ranks, so that no entry is one day's or meter's own."""
    ranked = np.sort(values).astype(float)
    if len(ranked) > 3:
        # As differences, so that ties stay exact.
        ranked = ranked[1:-1] + np.diff(ranked, 2) / 3
    return np.asarray(np.quantile(ranked, ndtr(SCORES)))


def look_up(table: Floats, scores: Floats) -> Floats:
    return np.asarray(np.interp(scores, SCORES, table), np.float32)


def normal_scores(column: Floats) -> Floats:
    """With mean 0 and deviation 1. Ties share their middle rank."""
    _, position, counts = np.unique(column, return_inverse=True, return_counts=True)
    scores: Floats = ndtri((np.cumsum(counts) - counts / 2) / len(column))[position]
    standard: Floats = (scores - scores.mean()) / (scores.std() or 1)
    return standard
