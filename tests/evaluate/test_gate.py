from dataclasses import replace

import numpy as np
import pytest

from benchmarks.cheats import CHEATS
from benchmarks.gate import trial
from gan.data import Days
from gan.model import fit
from gan.table import MODELS, Training
from tasks.evaluate.copies import Originals
from tasks.evaluate.gate import judge
from tasks.evaluate.samples import Real
from tasks.evaluate.score import gate_baseline, gate_scores
from tasks.ingest.dataset import split
from tasks.train.scenarios import Scenarios
from tests.support import simulated


def verdict(real, days, privacy=True):
    return judge(gate_scores(real, real.like(days)), gate_baseline(real), privacy=privacy)


def changed(days, values):
    return Days(values.astype(np.float32), days.dates, days.series)


@pytest.mark.parametrize("size", [{"days": 300}, {"days": 28, "meters": 100, "step_minutes": 30}])
def test_every_cheat_is_withheld_and_honest_data_passes(size):
    passed = [
        name for name, found in trial(simulated(**size), 0, cheats=CHEATS) if not found.reason
    ]
    assert passed == ["copula", "unseen_real_days"]


def test_a_gan_trained_until_it_memorises_is_withheld(monkeypatch):
    prepared = simulated(days=60)
    train, held = split(prepared)
    monkeypatch.setitem(MODELS, "vanilla-gan", replace(MODELS["vanilla-gan"], learning_rate=2e-3))
    training = Training(epochs=6000, batch_size=32, critic_steps=3, latent_size=4)
    model = fit("vanilla-gan", train, training, lambda _: None)
    days = Scenarios(model, prepared.shape, 0).days(1)
    assert "training days" in verdict(Real.of(train, held), days).reason


def test_real_meters_are_recognised_on_dates_that_were_never_trained_on():
    prepared = simulated(days=700, meters=30)
    train, held = split(prepared)
    even = [days.dates.astype(int) % 2 == 0 for days in (train, held)]
    assert "meters" in verdict(Real.of(train[even[0]], held[even[1]]), train[~even[0]]).reason


def test_days_that_many_share_are_not_copies():
    days = simulated(days=100).days.values.copy()
    days[:10], days[10:20] = 0, days[10]
    found = Originals.of(days).copies(days)["copies"]
    assert not found[:20].any()
    assert found[20:].all()


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda days: days.mean(axis=1, keepdims=True) + 0 * days, "flat"),
        (lambda days: days[0] + 0.01 * days, "collapsed"),
        (lambda days: days[np.arange(len(days)) % 3], "repeats a few days"),
        (lambda days: days * 10, "out of range"),
        (lambda days: days - 0.5, "out of range"),
    ],
)
def test_broken_output_is_withheld_even_without_the_privacy_checks(spoil, fault):
    real = Real.of(*split(simulated(days=200)))
    fresh = simulated(days=200, start="2024-01-02").days
    assert verdict(real, fresh, privacy=False).reason is None
    assert fault in verdict(real, changed(fresh, spoil(fresh.values)), privacy=False).reason
