import hashlib
import io
import json
import os
import subprocess
import sys
import zipfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from gan.calendar import HOLIDAY, weekdays
from gan.data import Draw
from gan.model import ModelFileError, fit, load, save
from gan.table import MODELS, Gan, Training, TrainingError

SHORT = Training(epochs=2, critic_steps=2)
DATES = np.datetime64("2025-01-01") + np.arange(301)
DRAW = Draw(DATES, np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1]), seed=7)
STEPS = {"vanilla-gan": 48, "dense-wgan-gp": 96, "conv1d-gan": 96, "lsgan": 48, "wgan": 96}
SERIES_MODELS = [name for name, row in MODELS.items() if getattr(row, "series", True)]


def ignore(fraction):
    pass


def python(code, *args, **env):
    child = subprocess.run(
        [sys.executable, "-c", code, *map(str, args)],
        cwd=Path(__file__).parents[2],
        env=os.environ | env,
        capture_output=True,
        text=True,
    )
    assert child.returncode == 0, child.stderr
    return child.stdout.split()


@pytest.fixture(scope="module")
def trained(make_days):
    return cache(lambda name: fit(name, make_days(steps=STEPS.get(name, 24)), SHORT, ignore))


@pytest.mark.parametrize("name", SERIES_MODELS)
def test_each_row_trains_and_samples_in_the_unit_of_the_data(trained, make_days, name):
    model = trained(name)
    real = make_days(steps=STEPS.get(name, 24)).values
    made = model.sample(DRAW)
    assert (made.shape, made.dtype) == ((4, 301, real.shape[1]), np.float32)
    if name == "loom":  # bounded over the whole day, with a floor of zero
        assert ((made >= 0) & (made < real.max())).all()
    else:
        assert ((made > real.min(axis=0)) & (made < real.max(axis=0))).all()
    if isinstance(MODELS[name], Gan):
        lengths = {curve: len(values) for curve, values in model.losses.items()}
        assert lengths == {"critic": 2, "generator": 2}


def test_settings_are_those_in_force(trained):
    settings = trained("conv1d-wgan-gp").settings
    assert (settings["epochs"], settings["batch_size"], settings["penalty_weight"]) == (2, 128, 2)
    assert "penalty_weight" not in trained("vanilla-gan").settings


@pytest.mark.parametrize("name", ["vanilla-gan", "conv1d-wgan-gp", "biggan", "copula"])
def test_a_saved_model_samples_the_same(trained, name):
    model = trained(name)
    loaded = load(save(model))
    assert save(loaded) == save(model)
    np.testing.assert_array_equal(loaded.sample(DRAW), model.sample(DRAW))


@pytest.mark.parametrize("name", SERIES_MODELS)
def test_a_series_does_not_depend_on_its_company(trained, name):
    model = trained(name)
    together = model.sample(DRAW)
    alone = model.sample(replace(DRAW, scenarios=np.array([1]), meters=np.array([0])))
    np.testing.assert_array_equal(alone[0], together[2])
    assert len(np.unique(together, axis=0)) == 4
    assert not np.array_equal(model.sample(replace(DRAW, seed=8)), together)


def test_a_price_gan_gives_the_same_bytes_again(trained, make_days):
    assert save(fit("dragan", make_days(), SHORT, ignore)) == save(trained("dragan"))


def test_biggan_learns_the_day_types_and_keeps_its_country(make_days):
    days = make_days()
    days.values[weekdays(days.dates, "DE") >= 6] *= 0.2
    model = load(save(fit("biggan", days, Training(epochs=300, country="DE"), ignore)))
    made = model.sample(Draw(DATES, np.arange(20), np.zeros(20, int), 0)).mean(axis=(0, 2))
    weekday = weekdays(DATES, "DE")
    for free in 6, HOLIDAY:
        assert made[weekday == free].mean() < 0.6 * made[weekday < 5].mean()


def test_a_new_process_with_other_threads_gives_the_same_bytes(trained, make_days, tmp_path):
    code = """
import hashlib, sys
import numpy as np
from gan.data import Days, Draw
from gan.model import fit, save
from gan.table import Training

days = Days(**np.load(sys.argv[1]))
model = fit("conv1d-wgan-gp", days, Training(epochs=2, critic_steps=2), lambda _: None)
for blob in save(model), model.sample(Draw(days.dates, [0], [0], 0)).tobytes():
    print(hashlib.sha256(blob).hexdigest())
"""
    days, model = make_days(), trained("conv1d-wgan-gp")
    np.savez(tmp_path / "days.npz", **vars(days))
    blobs = save(model), model.sample(Draw(days.dates, [0], [0], 0)).tobytes()
    there = python(code, tmp_path / "days.npz", TF_NUM_INTRAOP_THREADS="3")
    assert there == [hashlib.sha256(blob).hexdigest() for blob in blobs]


def test_another_seed_gives_another_model_and_progress_is_sparse(trained, make_days):
    days, reports = make_days(steps=48), []
    other = fit("vanilla-gan", days, replace(SHORT, seed=1, epochs=101), reports.append)
    assert other.losses["critic"][0] != trained("vanilla-gan").losses["critic"][0]
    assert reports == sorted(reports)
    assert reports[-1] == 1
    assert 10 < len(reports) <= 41


def test_a_non_finite_loss_names_the_model_and_epoch(make_days):
    with pytest.raises(TrainingError, match=r"dense-wgan-gp: .* not finite in epoch 1;"):
        fit("dense-wgan-gp", make_days(), replace(SHORT, penalty_weight=np.inf), ignore)


def test_unusable_days_are_refused(make_days):
    holed = make_days()
    holed.values[3, 4] = np.nan
    for days in holed, make_days(1):
        with pytest.raises(TrainingError, match="copula: training needs two or more days"):
            fit("copula", days, Training(), ignore)


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ({"format_version": 2}, "has format 2"),
        ({"format_version": 1, "name": "later"}, '"later", which this Wattloom lacks'),
        ({}, "damaged"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(header, message):
    blob = io.BytesIO()
    with zipfile.ZipFile(blob, "w") as archive:
        archive.writestr("model.json", json.dumps(header))
    with pytest.raises(ModelFileError, match=message):
        load(blob.getvalue())


def test_a_cut_file_is_called_damaged(trained):
    with pytest.raises(ModelFileError, match="damaged"):
        load(save(trained("copula"))[:-100])


def test_the_table_needs_no_numpy_and_the_copula_no_tensorflow():
    code = """
import sys
from gan.table import Training
print("numpy" in sys.modules)
import numpy as np
from gan.data import Days, Draw
from gan.model import fit, load, save

days = Days(np.eye(24, dtype="f"), np.arange(24).astype("M8[D]"), np.zeros(24, int))
load(save(fit("copula", days, Training(), lambda _: None))).sample(Draw(days.dates, [0], [0], 0))
print("tensorflow" in sys.modules)
"""
    assert python(code) == ["False", "False"]


def test_a_short_run_already_sits_at_the_level_of_skewed_data(make_days):
    days = make_days()
    skewed = replace(days, values=days.values**4)
    made = fit("conv1d-gan", skewed, replace(SHORT, raw_range=True), ignore).sample(DRAW)
    assert 0.5 < made.mean() / skewed.values.mean() < 2
