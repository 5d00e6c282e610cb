import numpy as np
import pytest
from scipy.stats import norm

from tasks.evaluate.calibration import backtest_scores, crps, judge_week
from tasks.evaluate.price_paper import ace
from tasks.evaluate.risk import spells, tail_risk

NORMAL = norm.ppf((np.arange(20_000) + 0.5) / 20_000)


@pytest.mark.parametrize("real", [0, 1.5])
def test_crps_of_a_normal_has_its_closed_form(real):
    expected = real * (2 * norm.cdf(real) - 1) + 2 * norm.pdf(real) - np.pi**-0.5
    assert crps(NORMAL, np.array(real)) == pytest.approx(expected, abs=1e-3)


def test_var_and_shortfall_of_a_normal():
    assert tail_risk(NORMAL, 0.95) == pytest.approx((1.645, 2.063), abs=2e-3)


def test_ace_is_zero_for_the_right_spread_and_negative_for_too_little():
    assert ace(NORMAL, NORMAL) == pytest.approx(0, abs=1e-3)
    assert ace(NORMAL, NORMAL / 1.96) == pytest.approx(0.683 - 0.95, abs=2e-3)


def test_spells_are_counted_within_each_path():
    assert spells(np.array([[1, 1, 0, 1], [1, 0, 0, 0]], bool), 0.5) == (1.5, pytest.approx(2 / 3))


def test_breaches_are_counted_on_their_own_side():
    paths = NORMAL[::100].reshape(-1, 1, 1)
    origin = np.datetime64("2024-01-01")
    found = backtest_scores(
        [judge_week(origin, paths, np.full((1, 1), real)) for real in (0, 2, 3, -2)]
    ).scores
    assert (
        found["weekly_coverage_90"],
        found["var_95_breaches_high"],
        found["var_95_breaches_low"],
    ) == (0.25, 0.5, 0.25)
