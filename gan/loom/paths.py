"""Fit loom to continue a price history, and sample paths from the end of one."""

from dataclasses import replace
from typing import Any

import numpy as np

from gan.calendar import weekdays
from gan.data import Days, Draw, Floats, Ints
from gan.family import Fitted, Progress, Sampler, flatten, restore
from gan.loom import drift
from gan.loom.character import resolution
from gan.loom.examples import VALIDATION_SHARE, Examples
from gan.loom.forecast import Forecast, scatter
from gan.loom.levels import BLUR
from gan.loom.origins import Origins
from gan.loom.steps import Plan
from gan.loom.weave import Weaver, in_batches, plan_days
from gan.market import price_limits
from gan.sampling import seeded, series_streams
from gan.table import Loom, Training, TrainingError

FIRST_ORIGIN = 14  # days into the history
MOST_ORIGINS = 1100  # the newest; older markets had other rules
MOST_PAIRS = 10_000  # of an origin and a lead
MOST_ROWS = 100_000
# Each day is shown from several origins, which calls for a small network and little noise.
RESTRAINT: dict[str, Any] = {"decay": 20_000, "noise": 0.05, "dropout": 0.2, "width": 32}


def _describe(
    origins: Origins, leads: Ints, expected: Floats, level: Floats, marks: Floats
) -> Plan:
    facts = [1 / leads[..., None], np.log(origins.unrest()[:, 1:])]
    return plan_days(expected, level, facts, marks, np.array(False))


def fit(row: Loom, days: Days, training: Training, progress: Progress) -> Fitted:
    from gan.loom.training import train  # sampling has no use for TensorFlow

    rng = seeded(training.seed)
    kinds = weekdays(days.dates, training.country)
    starts, leads, targets = _pairs(days, training.horizon or 1, rng)
    origins = Origins.of(days, kinds, starts)
    guesses = origins.guesses(kinds[targets])
    scores = origins.scores(days.values[targets])
    unrest = origins.unrest()[:, 0]
    forecast = Forecast.fit(guesses, scores, unrest, leads, starts)

    # The newer half of the pairs is three times as likely to be shown to the network.
    lots = rng.random(len(starts)) * np.where(starts > np.median(starts), 1, 3)
    shown = np.argsort(lots)[: MOST_ROWS // scores.shape[1]]
    origins = origins[shown]
    leads = leads[shown]
    targets = targets[shown]
    scores = scores[shown]
    level = scores.mean(axis=1) + BLUR * scatter(unrest[shown]) * rng.standard_normal(len(shown))
    marks = origins.marks(price_limits(days, {})[0], origins.cap)
    plan = _describe(origins, leads, forecast.expected(guesses[shown], leads), level, marks)
    before = days.earlier(1, targets)
    half = resolution(days.values) / 2
    last = np.where(before >= 0, origins.scores(days.values[before, -1:])[:, 0], np.nan)
    below, above = (origins.scores(days.values[targets] + shift) for shift in (-half, half))
    aside = (rng.permutation(len(days)) < VALIDATION_SHARE * len(days))[targets]
    examples = Examples.of(plan, 0 * scores, last, [below, scores, above], aside, rng)
    # Told the time of day, the network would keep to past shapes where the market has moved on.
    no_clock = np.zeros((examples.steps, 1), np.float32)
    fitted = train(
        replace(row.overridden(training), **RESTRAINT), examples, no_clock, rng, progress
    )
    return replace(
        fitted, arrays=fitted.arrays | flatten(forecast) | {"echo": np.zeros(2, np.float32)}
    )


def _pairs(days: Days, horizon: int, rng: np.random.Generator) -> tuple[Ints, Ints, Ints]:
    """Return origins, leads and the days at those leads, where the history has them."""
    starts = np.arange(FIRST_ORIGIN, len(days))[-MOST_ORIGINS - horizon :]
    starts = np.sort(rng.permutation(starts)[: max(MOST_PAIRS // horizon, 60)])
    targets = np.stack([days.earlier(-lead, starts) for lead in range(1, horizon + 1)], axis=1)
    if (targets >= 0).sum(axis=0).min() < FIRST_ORIGIN:
        raise TrainingError(
            f"the history is too short, or has too many gaps, to learn {horizon} days ahead"
        )
    origin, lead = np.nonzero(targets >= 0)
    return starts[origin], lead + 1, targets[origin, lead]


def sampler(row: Loom, fitted: Fitted) -> Sampler:
    forecast = restore(Forecast, fitted.arrays)
    weaver = Weaver(fitted)
    country = str(fitted.settings.get("country", ""))

    def sample(draw: Draw) -> Floats:
        assert draw.history
        history = draw.history
        origin = Origins.of(history, weekdays(history.dates, country), np.array([len(history) - 1]))
        # Where the history stops short of the first date, the days between are made and dropped.
        dates = np.arange(history.dates[-1] + 1, draw.dates[-1] + 1)
        kinds = weekdays(dates, country)
        leads = np.arange(len(dates)) + 1
        expected = forecast.expected(origin[0 * leads].guesses(kinds), leads)
        floor, cap = price_limits(history, fitted.settings)
        marks = origin.marks(floor, cap)
        unrest = origin.unrest()[0, 0]
        last = origin.scores(history.values[-1:, -1:]).item()

        def batch(draw: Draw) -> Floats:
            streams = list(series_streams(draw))
            blur, shocks = drift.shocks(streams, len(dates))
            strays = forecast.strays(shocks, unrest) + BLUR * scatter(unrest) * blur
            plan = _describe(origin, leads, expected, expected.mean(axis=1) + strays, marks)
            scores = weaver.weave(plan, last, streams)[:, -len(draw.dates) :]
            prices = origin.prices(scores)
            for mark, price in zip(marks[0], (floor, 0, cap), strict=True):
                if np.isfinite(price):
                    prices[scores == np.float32(mark)] = price
            return prices.clip(floor, cap)

        return in_batches(draw, weaver.steps, batch)

    return sample
