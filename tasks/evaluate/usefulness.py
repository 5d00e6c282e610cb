"""Train a day-ahead forecaster on synthetic data, and test it on real data."""

import numpy as np
from sklearn.linear_model import RidgeCV

from gan.data import Floats
from tasks.evaluate.samples import Estimates, Real, Sample, bootstrap

FEWEST_DAYS = 5
LEARNING_DAYS = 4000
LARGEST = 10  # times a week's mean size; least squares would follow anything larger


def usefulness_scores(real: Real, made: Sample) -> Estimates:
    """The forecaster's mean absolute error over that of one trained on as many real days."""
    rng = np.random.default_rng(0)
    test, made, train = (_with_yesterday(part) for part in (real.held_out, made, real.train))
    size = min(len(made), len(train), LEARNING_DAYS)
    if min(len(test), size) < FEWEST_DAYS:
        return {}
    test = test.draw(rng)
    floor = 0.01 * float(np.abs(train.values).mean()) or 1
    inputs, targets = _problem(test, floor)
    errors = []
    for source in (made, train):
        forecaster = RidgeCV(np.logspace(-1, 3, 9)).fit(*_problem(source.draw(rng, size), floor))
        errors.append(np.abs(forecaster.predict(inputs) - targets).mean(axis=1))
    ratio = bootstrap(
        test.groups, lambda weights: float(weights @ errors[0] / (weights @ errors[1] + 1e-30))
    )
    return {"forecast": ratio}


def _with_yesterday(sample: Sample) -> Sample:
    return sample[np.flatnonzero(sample.pool.earlier(1, sample.rows) >= 0)]


def _problem(sample: Sample, floor: float) -> tuple[Floats, Floats]:
    """From yesterday, last week's mean day and the weekday to today, relative to last week."""
    week = sample.week_before
    size = np.nanmean(np.abs(week), axis=(1, 2))[:, None] + floor
    yesterday, usual, today = (
        (days / size).clip(-LARGEST, LARGEST).astype(float)
        for days in (week[:, -1], np.nanmean(week, axis=1), sample.values)
    )
    return np.hstack([yesterday, usual, np.eye(7)[sample.dates.astype(int) % 7]]), today
