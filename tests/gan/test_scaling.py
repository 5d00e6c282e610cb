import numpy as np
import pytest
from sklearn.preprocessing import QuantileTransformer

from gan.data import Days
from gan.scaling import min_max, quantile, robust_bounds


@pytest.mark.parametrize("count", [280, 80_000])
@pytest.mark.parametrize("planted", [3, 5])
@pytest.mark.parametrize("sign", [1, -1])
def test_planted_days_do_not_move_the_bounds(make_days, count, planted, sign):
    values = make_days(count).values
    strays = np.full((planted, 24), sign * 20 * values.mean(), np.float32)
    side = int(sign > 0)
    moved = robust_bounds(np.vstack([values, strays]))[side]
    np.testing.assert_allclose(moved, robust_bounds(values)[side], rtol=0.05)


def test_no_bound_is_a_reading_and_most_of_a_heavy_tail_is_kept(make_days):
    values = make_days().values
    low, high = robust_bounds(values)
    assert not ((values == low) | (values == high)).any()
    assert (low > values.min(axis=0)).all()
    assert (high < values.max(axis=0)).all()
    assert ((values < low) | (values > high)).mean() < 0.025
    assert np.median((high - low) / np.ptp(values, axis=0)) > 0.75


def test_one_large_meter_in_a_fleet_keeps_its_range(make_days):
    values = make_days(20_000).values
    values[:200] *= 100
    _, high = robust_bounds(values)
    assert (values[:200] > high).mean() < 0.03


def test_a_rare_night_shift_is_not_an_outlier():
    values = np.random.default_rng(0).uniform([3, 60], [5, 120], (365, 2))
    values[:8, 0] = np.linspace(50, 60, 8)
    assert robust_bounds(values)[1][0] > 40


def test_zeros_and_a_cap_are_kept_exactly(make_days):
    values = np.clip(make_days().values[:, 6] - 2, 0, np.float32(1.1))
    low, high = robust_bounds(values)
    assert (low, high) == (0, np.float32(1.1))
    assert not np.signbit(low)


@pytest.mark.parametrize("count", range(1, 12))
def test_few_days_have_bounds_inside_their_range(make_days, count):
    values = make_days(count).values
    low, high = robust_bounds(values)
    assert ((values.min(axis=0) <= low) & (low <= high) & (high <= values.max(axis=0))).all()


def test_the_raw_range_maps_each_interval_to_0_and_1_and_back():
    values = np.array([[-2, 5, 7], [0, 6, 7], [2, 9, 7]], np.float32)
    fitted = min_max.fit(Days(values, None, None), True)
    scaled = min_max.forward(fitted, values)
    np.testing.assert_array_equal(scaled, [[0, 0, 0], [0.5, 0.25, 0], [1, 1, 0]])
    np.testing.assert_array_equal(min_max.inverse(fitted, scaled), values)


@pytest.mark.parametrize("floor", [-np.inf, 1])
def test_the_raw_quantile_transform_is_that_of_scikit_learn(make_days, floor):
    values = np.maximum(make_days().values.astype(float).round(2), floor)
    fitted = quantile.fit(Days(values, None, None), True)
    reference = QuantileTransformer(output_distribution="normal", subsample=None)
    scores = reference.fit_transform(values.reshape(-1, 1))
    np.testing.assert_allclose(quantile.forward(fitted, values).ravel(), scores.ravel(), atol=0.01)
    np.testing.assert_allclose(quantile.inverse(fitted, scores), values.reshape(-1, 1), atol=1e-3)


def test_the_default_quantile_transform_holds_no_reading_and_keeps_to_the_bounds(make_days):
    days = make_days()
    days.values[:3] = 20 * days.values.mean()
    fitted = quantile.fit(days, False)
    assert not np.isin(fitted["knots"].astype(np.float32), days.values).any()
    extremes = quantile.inverse(fitted, np.array([[-9.0] * 24, [9.0] * 24]))
    low, high = robust_bounds(days.values)
    assert ((low <= extremes) & (extremes <= high)).all()
    assert extremes.max() < days.values[3:].max()
    scores = quantile.forward(fitted, days.values)
    np.testing.assert_allclose([scores.mean(), scores.std()], [0, 1], atol=0.03)


def test_the_quantile_transform_gives_zeros_back(make_days):
    days = make_days()
    days.values[days.values < 1] = 0
    fitted = quantile.fit(days, False)
    again = quantile.inverse(fitted, quantile.forward(fitted, days.values))
    np.testing.assert_array_equal(again == 0, days.values == 0)
