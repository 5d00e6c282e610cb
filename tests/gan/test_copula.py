from dataclasses import replace

import numpy as np
from scipy.stats import ks_2samp, spearmanr

from gan.data import Draw
from gan.model import fit
from gan.table import Training


def fitted(days):
    return fit("copula", days, Training(), lambda _: None)


def sampled(days):
    dates = np.datetime64("2025-01-01") + np.arange(20_000)
    return fitted(days).sample(Draw(dates, np.array([0]), np.array([0]), 0))[0]


def test_marginals_and_rank_correlation_are_kept(make_days):
    days = make_days(2000)
    made = sampled(days)
    assert ks_2samp(made, days.values).statistic.max() < 0.02
    np.testing.assert_allclose(made.mean(axis=0), days.values.mean(axis=0), rtol=0.02)
    np.testing.assert_allclose(spearmanr(made)[0], spearmanr(days.values)[0], atol=0.06)


def test_zeros_and_constant_intervals_are_kept(make_days):
    days = make_days()
    values = np.maximum(days.values - 1, 0)
    values[:, 0] = 0.3
    made = sampled(replace(days, values=values))
    assert made.min() == 0
    assert (made[:, 0] == np.float32(0.3)).all()
    np.testing.assert_allclose((made == 0).mean(axis=0), (values == 0).mean(axis=0), atol=0.03)


def test_the_table_holds_no_reading_and_no_trace_of_planted_days(make_days):
    days = make_days()
    ordinary_peaks = days.values.max(axis=0)
    days.values[:5] = 20 * days.values.mean()
    knots = fitted(days).arrays["knots"].astype(np.float32)
    assert (knots < ordinary_peaks).all()
    assert not (knots[:, None] == days.values).any()
