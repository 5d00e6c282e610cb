import json
import re
from datetime import UTC, datetime

import numpy as np
import pandas as pd
import pytest

from deployments.simulate import simulate_load
from schemas.errors import WattloomError
from tasks.ingest.split import held_out
from tasks.train.screen import Screen
from tests.support import prepared_from, release_in_process, simulated

HOME = simulate_load(150, timezone=None)


def public_files(folder):
    return {path: path.read_bytes() for path in (folder / "synthetic").rglob("*.*")}


def test_when_nothing_passes_the_public_store_is_untouched(tmp_path):
    release_in_process(HOME, tmp_path)
    before = public_files(tmp_path)
    release = release_in_process(HOME, tmp_path, made=lambda train: train, seed=1)
    assert (release.manifest.best, release.manifest.models["copula"].status) == (None, "withheld")
    assert public_files(tmp_path) == before
    report = (tmp_path / ".wattloom" / release.key("report.html")).read_text(encoding="utf-8")
    assert "Nothing was published" in report


def test_sample_refuses_a_withheld_model(tmp_path, command):
    release_in_process(HOME, tmp_path, made=lambda train: train)
    status, _, err = command("sample", "home", "--to", "more.csv")
    assert (status, "withheld" in err, (tmp_path / "more.csv").exists()) == (1, True, False)


def test_the_screen_of_sampled_data_stops_copies():
    days = simulated(days=200).days
    limits = {"exact_copies": 0.002, "copies": 0.03, "rescaled_copies": 0.05}
    screen = Screen(110)
    screen.see(days.values[100:])
    screen.require_original(days[:100], limits)
    screen.see(days.values[:10])
    with pytest.raises(WattloomError, match="10 of 110 days checked are exact copies"):
        screen.require_original(days[:100], limits)


def test_copies_of_prices_pass_since_they_are_public(tmp_path):
    release = release_in_process(
        HOME.rename(columns={"load_kw": "price"}), tmp_path, made=lambda train: train
    )
    assert release.manifest.best == "copula"


def test_an_older_run_does_not_replace_a_newer_one(tmp_path):
    newer = release_in_process(HOME, tmp_path)
    release_in_process(HOME, tmp_path, started=datetime(2020, 1, 1, tzinfo=UTC))
    latest = json.loads((tmp_path / "synthetic/home/latest.json").read_text())
    assert latest["release"] == newer.manifest.release


def test_held_out_days_have_no_effect_on_the_output(tmp_path):
    prepared = prepared_from(HOME)
    held = held_out(prepared.days, prepared.meter_ids).repeat(24)
    altered = HOME.assign(load_kw=HOME["load_kw"].mask(held, HOME["load_kw"] * 2))
    one, other = (release_in_process(table, tmp_path).jobs["copula"] for table in (HOME, altered))
    assert one.sha256 == other.sha256
    assert one.scores["auc"] != other.scores["auc"]


def test_planted_days_show_neither_in_the_data_nor_in_the_report(tmp_path):
    values = HOME["load_kw"].to_numpy().reshape(-1, 24).copy()
    values[10::30] *= 20 * values.mean() / values[10::30].mean(axis=1, keepdims=True)
    planted = values[10::30].round(3)
    ordinary_peak = HOME["load_kw"].max()
    table = HOME.assign(load_kw=values.ravel().round(3))
    release = release_in_process(table, tmp_path, model=["copula", "vanilla-gan"], epochs=50)
    for job in release.jobs.values():
        made = pd.read_parquet(tmp_path / ".wattloom" / job.synthetic_key)["load_kw"].to_numpy()
        gaps = np.linalg.norm(made.reshape(-1, 1, 24) - planted, axis=2)
        assert (gaps > 0.3 * np.linalg.norm(planted, axis=1)).all()
        assert made.max() < ordinary_peak
    page = (tmp_path / "synthetic/home" / release.manifest.report).read_text(encoding="utf-8")
    in_kw = [svg for svg in re.findall(r"<svg.*?</svg>", page) if ">kW<" in svg]
    ticks = [
        float(tick)
        for svg in in_kw
        for tick in re.findall(r">([\d.]+)</text>", svg)
        if "Hour of" in svg
    ]
    assert 0 < max(set(ticks) - set(range(0, 24, 3))) < ordinary_peak
    assert not any(f">{value:.3f}" in page for value in planted[planted > ordinary_peak])


def test_one_large_meter_sets_no_bound(tmp_path):
    fleet = simulate_load(30, meters=30)
    large = fleet["meter_id"] == "simulated-00001"
    fleet.loc[large, "load_kw"] = (fleet["load_kw"][large] * 300).clip(upper=312.345)
    job = release_in_process(fleet, tmp_path).jobs["copula"]
    made = pd.read_parquet(tmp_path / ".wattloom" / job.synthetic_key)["load_kw"]
    assert made.max() <= fleet["load_kw"][~large].max()


def test_a_series_that_hardly_ever_changes_is_refused(tmp_path):
    idle = HOME.assign(load_kw=HOME["load_kw"].where(HOME.index < 6 * 24, 0.0))
    with pytest.raises(WattloomError, match="fewer than 25 days have values that change"):
        release_in_process(idle, tmp_path)
