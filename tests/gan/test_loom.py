import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from gan.calendar import HOLIDAY, weekdays
from gan.data import Days, Draw
from gan.family import within
from gan.loom import drift, mixture, steps
from gan.loom.character import resolution
from gan.loom.frame import FIXED
from gan.loom.weave import _folded
from gan.model import fit, load, save
from gan.table import MODELS, Training
from tests.support import simulated


def trained(days, **training):
    return fit("loom", days, Training(**training), lambda _: None)


def draw(start, days, scenarios=1, meters=1, **more):
    pairs = np.divmod(np.arange(scenarios * meters), meters)
    return Draw(np.datetime64(start) + np.arange(days), *pairs, seed=0, **more)


@pytest.fixture(scope="module")
def office():
    """Closed on Sundays and holidays, capped, in steps of 0.05, and empty for one week in May."""
    days = simulated(days=730).days
    values = (days.values.clip(0, 1.5) * 20).round() / 20
    values[weekdays(days.dates, "DE") >= 6] = 0
    values[
        (days.dates >= np.datetime64("2024-05-13")) & (days.dates < np.datetime64("2024-05-18"))
    ] = 0
    days = replace(days, values=values.astype(np.float32))
    return days, trained(days, country="DE")


def test_future_dates_follow_the_week_the_holidays_and_the_season(office):
    request = draw("2031-01-01", 365, scenarios=20)
    means = office[1].sample(request).mean(axis=(0, 2))
    kinds = weekdays(request.dates, "DE")
    assert (
        max(means[kinds == 6].mean(), means[kinds == HOLIDAY].mean())
        < 0.15 * means[kinds < 5].mean()
    )
    assert means[:59].mean() > 1.1 * means[181:243].mean()


def test_one_absence_is_not_replayed(office):
    means = office[1].sample(draw("2024-05-13", 26, scenarios=100)).mean(axis=(0, 2))
    assert means[:5].mean() > 0.85 * means[-5:].mean()


def test_zeros_the_cap_and_the_resolution_are_kept(office):
    real = office[0].values
    made = office[1].sample(draw("2024-01-01", 730, scenarios=4))
    assert (made.min(), made.max()) == (0, 1.5)
    for level in (0, 1.5):
        assert np.mean(made == level) == pytest.approx(np.mean(real == level), abs=0.035)
    np.testing.assert_allclose(made * 20, (made * 20).round(), atol=1e-4)


def test_thirty_years_do_not_drift(office):
    decades = (
        office[1].sample(draw("2030-01-01", 10950, scenarios=4)).reshape(4, 3, -1).mean(axis=(0, 2))
    )
    np.testing.assert_allclose(decades, office[0].values.mean(), rtol=0.08)


def test_sparse_data_gives_series_without_a_seam_at_midnight():
    days = simulated(days=200, step_minutes=30).days
    made = trained(days[np.random.default_rng(0).random(len(days)) < 0.3]).sample(
        draw("2024-01-01", 200, 10)
    )
    seam = np.abs(made[:, 1:, 0] - made[:, :-1, -1]).mean()
    assert seam == pytest.approx(np.abs(days.values[1:, 0] - days.values[:-1, -1]).mean(), rel=0.35)


@pytest.fixture(scope="module")
def fleet():
    """Four weeks with shared cold spells; every other meter uses three times as much."""
    days = simulated(days=28, meters=60).days
    cold = np.random.default_rng(0).lognormal(0, 0.25, 28)[days.dates.astype(int) % 28]
    values = (days.values * (cold * (1 + 2 * (days.series % 2)))[:, None]).astype(np.float32)
    return load(save(trained(replace(days, values=values), attributes=(0, 1) * 30)))


def test_invented_meters_keep_a_character_and_share_their_scenarios_weather(fleet):
    made = (
        fleet.sample(draw("2024-01-01", 56, scenarios=2, meters=100))
        .reshape(2, 100, 56, -1)
        .mean(axis=3)
    )
    assert np.corrcoef(made[0, :, :28].mean(axis=1), made[1, :, 28:].mean(axis=1))[0, 1] > 0.9
    changes = np.diff(made, axis=2)
    halves = changes[0, :50].sum(axis=0), changes[0, 50:].sum(axis=0), changes[1, :50].sum(axis=0)
    assert np.corrcoef(halves)[0, 1] > 0.8 > np.corrcoef(halves)[0, 2]


def test_an_attribute_can_be_chosen(fleet):
    plain, heavy = (
        fleet.sample(draw("2024-01-01", 28, meters=100, attributes=np.full(100, n))).mean()
        for n in (0, 1)
    )
    assert heavy / plain == pytest.approx(3, rel=0.3)


def test_a_shape_that_lasts_for_days_lasts_in_the_output():
    days = simulated(days=400).days
    shocks = np.random.default_rng(0).normal(size=(24, 400, len(drift.PARTS)))
    lasting = np.exp(0.5 * drift.run(np.array([0, 0, 0, 1, 0]), shocks).T)
    days = replace(days, values=(days.values * lasting).astype(np.float32))

    def carried_over(values):
        shapes = np.log(values + 0.01)
        shapes -= shapes.mean(axis=0) + shapes.mean(axis=1, keepdims=True) - shapes.mean()
        return np.corrcoef(shapes[1:].ravel(), shapes[:-1].ravel())[0, 1]

    (made,) = trained(days).sample(draw("2024-01-01", 400))
    assert carried_over(made) == pytest.approx(carried_over(days.values), abs=0.15)


def test_sampling_draws_from_the_mixture_that_training_fits(office):
    model, rng, step = office[1], np.random.default_rng(0), 9
    (centres, factors), clock = model.arrays["scaling"], model.arrays["clock"]
    scaled = rng.normal(0, 0.5, len(centres)).astype(np.float32)
    anchors = rng.normal(size=(steps.FIXED_ANCHORS + len(FIXED), 1)).astype(np.float32)
    inputs = np.append(scaled * (factors > 0), clock[step])[:, None]
    fitted = mixture.predict(within("network/", model.arrays), inputs, anchors)

    def lanes(column):
        return np.tile(np.reshape(column, (-1, 1)), steps.LANES).astype(np.float32)

    told = lanes(centres + scaled / np.where(factors, factors, 1))
    walk = steps.Walk(told, told, lanes([-99, 0, 99]), told, lanes(anchors), told[0], told[0])
    network, hidden = _folded(model), np.empty((2, MODELS["loom"].width, steps.LANES), np.float32)
    out, drawn = lanes(network.out_bias), np.empty((2000, steps.LANES), np.float32)
    for values in drawn:
        steps._predict(network, step, told, hidden, out)
        steps._draw(walk, out, rng.random((2, steps.LANES), np.float32), values)
    for limit in np.linspace(-2, 2, 9, dtype=np.float32):
        below = np.exp(-mixture.surprisal(fitted, np.float32(-50), limit)[0])
        assert np.mean(drawn < limit) == pytest.approx(below, abs=0.008)


def test_sampling_loads_no_tensorflow(office, tmp_path):
    (tmp_path / "model.zip").write_bytes(save(office[1]))
    program = (
        "import sys, numpy as np; from gan.model import Draw, load;"
        "model = load(open('model.zip', 'rb').read());"
        "model.sample(Draw(np.arange(3).astype('M8[D]'), np.arange(1), np.arange(1), 0));"
        "print('tensorflow' in sys.modules)"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path).strip() == b"False"
    )


def test_a_drift_is_fitted_to_the_memory_it_was_run_with():
    shocks = np.random.default_rng(0).normal(size=(1, 20_000, len(drift.PARTS)))
    series = drift.run(np.array([0.6, 0, 0.4, 0, 0]), shocks)[0]
    assert series.std() == pytest.approx(1, abs=0.03)
    found = drift.fit(
        Days(series, np.arange(len(series)).astype("M8[D]"), np.zeros(len(series), int))
    )
    assert found[2] * drift.KEPT == pytest.approx(0.4, abs=0.08)


@pytest.mark.parametrize("step", [0.001, 0.04, 5])
def test_a_meters_resolution_is_found(step):
    values = np.random.default_rng(0).integers(400, size=(50, 24)) * step
    assert resolution(values.astype(np.float32)) == pytest.approx(step)
