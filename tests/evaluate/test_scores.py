import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from deployments.simulate import simulate_load
from gan.data import Days
from tasks.evaluate import features
from tasks.evaluate.catalogue import TITLES
from tasks.evaluate.coincidence import peak_ratios
from tasks.evaluate.detection import tree_auc
from tasks.evaluate.neighbours import distances, nearest
from tasks.evaluate.samples import Real, Sample, area_under_curve
from tasks.evaluate.score import baseline, score
from tasks.ingest.dataset import split
from tasks.ingest.split import held_out
from tests.support import simulated

RNG = np.random.default_rng(0)


def test_nearest_agrees_with_a_full_search_across_blocks():
    queries = RNG.normal(size=(300, 5))
    reference = RNG.normal(size=(9000, 5))
    expected = np.sort(distances(queries, reference), axis=1)
    for rank in (1, 4):
        np.testing.assert_allclose(nearest(queries, reference, rank)[0], expected[:, rank - 1])


def test_the_weighted_auc_is_scikit_learns():
    scores = RNG.integers(9, size=200)
    labels = RNG.integers(2, size=200)
    weights = RNG.random(200)
    expected = roc_auc_score(labels, scores, sample_weight=weights)
    assert area_under_curve(scores, labels)(weights) == pytest.approx(expected)


def test_the_autocorrelation_of_a_daily_wave_is_that_wave_despite_gaps():
    wave = np.cos(2 * np.pi * np.arange(24 * 90) / 24)
    days = Days(wave.reshape(90, 24), np.arange(90).astype("M8[D]"), np.zeros(90, int))
    found = features.autocorrelation(Sample.of(days[RNG.random(90) < 0.8], by_meter=False))
    np.testing.assert_allclose(found, wave[:169], atol=0.03)


def test_meters_that_peak_in_turn_have_a_flat_sum():
    fleet = Days(np.eye(24), np.zeros(24, "M8[D]"), np.arange(24))
    assert set(peak_ratios(Sample.of(fleet, by_meter=True), 24)) == {1}
    np.testing.assert_allclose(peak_ratios(Sample.of(fleet, by_meter=True), 10), 2.4, rtol=1e-6)


def test_trees_earn_nothing_by_recognising_meters():
    days = Days(
        np.repeat(RNG.normal(size=(80, 24)), 10, axis=0),
        np.tile(np.arange(10), 80).astype("M8[D]"),
        np.arange(80).repeat(10),
    )
    halves = days[:400], days[400:]
    assert tree_auc(*(Sample.of(half, by_meter=True) for half in halves)).value < 0.7
    shuffled = (Sample.of(half, by_meter=False).draw(RNG) for half in halves)
    assert tree_auc(*shuffled).value > 0.95


def test_shuffled_days_lose_only_what_links_days():
    prepared = simulated(days=28, meters=130)
    real = Real.of(*split(prepared))
    days = simulated(days=28, meters=130, seed=1).days
    shuffled = Days(RNG.permutation(days.values), days.dates, days.series)
    good = score(real, days, 130)
    bad = score(real, shuffled, 130)
    reference = baseline(real)
    assert set(TITLES) <= set(good.errors) & set(reference.errors) | {
        "peak_of_100",
        "ks",
        "ace",
        "acf_error",
    }
    for name in ("midnight_ramps", "meter_spread", "forecast"):
        assert bad.scores[name] > good.scores[name] + good.errors[name]
    assert bad.scores["peak_hour"] == pytest.approx(good.scores["peak_hour"], abs=0.05)


@pytest.mark.parametrize("meters", [1, 3, 100])
def test_the_held_out_part_stays_as_data_grows(meters):
    small = simulated(days=60, meters=meters)
    large = simulated(days=90, meters=meters * 3 // 2, start="2023-12-20")

    def membership(prepared):
        keys = zip(prepared.days.series, prepared.days.dates, strict=True)
        return dict(zip(keys, held_out(prepared.days, prepared.meter_ids), strict=True))

    assert membership(small).items() <= membership(large).items()
    assert 0.1 < np.mean(list(membership(small).values())) < 0.3
    assert Real.of(*split(small)).train.by_meter == (meters == 100)


def test_evaluate_scores_any_tools_file(command, tmp_path):
    table = simulate_load(400, timezone=None)
    third = table["timestamp"].dt.day_of_year % 3
    for number, name in enumerate(["train", "holdout", "fresh"]):
        table[third == number].to_csv(tmp_path / f"{name}.csv", index=False)
    pd.DataFrame(table["load_kw"][third == 0].to_numpy().reshape(-1, 24)).to_csv(
        tmp_path / "rows.csv", index=False
    )

    status, out, _ = command(
        "evaluate", "train.csv", "fresh.csv", "--holdout", "holdout.csv", "--json"
    )
    assert (status, json.loads(out)["scores"]["near_train"]) == (0, pytest.approx(0.5, abs=0.12))
    status, out, _ = command("evaluate", "train.csv", "rows.csv")
    assert status == 1
    assert "reproduces training days exactly (1.000" in out
    assert "Nearer to training" not in out
    assert "Weekday" not in out
