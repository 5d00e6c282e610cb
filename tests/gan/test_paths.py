from dataclasses import replace
from datetime import date
from types import SimpleNamespace

import numpy as np
import pytest

from deployments.simulate import simulate_prices
from gan.calendar import day_types, weekdays
from gan.data import Draw
from gan.market import price_limits
from gan.model import fit, load, save
from gan.table import Training
from schemas.records import Backtest
from tasks.train.backtest import past_paths
from tests.support import prepared_from

HISTORY = prepared_from(simulate_prices(500, inflation=15)).days


def paths(model, history, days=14, count=256):
    dates = history.dates[-1] + 1 + np.arange(days)
    return model.sample(Draw(dates, np.arange(count), np.zeros(count, int), 0, history=history))


@pytest.fixture(scope="module")
def loom():
    return load(save(fit("loom", HISTORY, Training(horizon=14), lambda _: None)))


def test_paths_start_at_todays_level_and_fan_out(loom):
    made = paths(loom, HISTORY)
    risen = HISTORY.values.copy()
    risen[-1, -4:] *= 1.3
    assert np.median(paths(loom, replace(HISTORY, values=risen))[:, 0, 0]) > 1.1 * np.median(
        made[:, 0, 0]
    )
    assert made.mean() == pytest.approx(HISTORY.values[-14:].mean(), rel=0.2)
    spread = made.mean(axis=2).std(axis=0)
    assert spread[-1] > 1.3 * spread[0]
    assert made.max() > HISTORY.values.max()


def test_a_cap_is_known_from_earlier_months_and_negative_prices_have_a_floor():
    values = HISTORY.values.copy()
    values[-100:-90, 18:20], values[0, 0] = 9000, -50
    assert price_limits(replace(HISTORY, values=values), {}) == (-100, 9000)
    assert price_limits(HISTORY, {}) == (0, np.inf)


def test_paths_scale_with_the_market(loom):
    dearer = replace(HISTORY, values=HISTORY.values * 16)
    np.testing.assert_allclose(
        np.median(paths(loom, dearer), axis=0),
        16 * np.median(paths(loom, HISTORY), axis=0),
        rtol=0.01,
    )


def test_a_cap_that_prices_pile_up_at_holds_and_one_that_is_set_wins(loom):
    cap = float(np.float32(np.quantile(HISTORY.values[-28:], 0.9)))
    capped = replace(HISTORY, values=HISTORY.values.clip(max=cap))
    made = paths(loom, capped)
    assert made.max() == cap
    assert np.mean(made == cap) > 0.02
    limited = paths(
        replace(loom, settings=loom.settings | {"cap": cap + 100, "floor": cap / 2}), capped
    )
    assert (limited.min(), limited.max()) == pytest.approx((cap / 2, cap + 100))


def test_negative_prices_appear_only_where_the_history_has_them(loom):
    shifted = replace(HISTORY, values=HISTORY.values - np.quantile(HISTORY.values[-28:], 0.1))
    assert (
        paths(loom, shifted).min()
        < 0
        <= paths(loom, replace(shifted, values=shifted.values.clip(min=0))).min()
    )


def test_the_bootstrap_draws_from_the_last_28_days_of_each_type():
    made = paths(fit("bootstrap", HISTORY, Training(horizon=7), lambda _: None), HISTORY, 7)
    recent = HISTORY[-28:]
    kinds = day_types(weekdays(recent.dates, None))
    for day, kind in enumerate(kinds[:7]):
        assert {row.tobytes() for row in made[:, day]} == {
            row.tobytes() for row in recent.values[kinds == kind]
        }


@pytest.mark.parametrize("model", ["loom", "bootstrap"])
def test_later_prices_cannot_change_an_earlier_origins_paths(model):
    job = SimpleNamespace(
        model=model, training=Training(epochs=2), backtest=Backtest(start=date(2024, 6, 3), weeks=3)
    )
    later = np.datetime64("2024-06-10") <= HISTORY.dates
    changed = replace(HISTORY, values=np.where(later[:, None], -3 * HISTORY.values, HISTORY.values))
    one, other = (
        [made for _, made, _ in past_paths(job, days, lambda _: None)]
        for days in (HISTORY, changed)
    )
    assert [np.array_equal(*pair) for pair in zip(one, other, strict=True)] == [True, True, False]
