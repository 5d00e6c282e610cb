"""Fit loom to a dataset, and sample series of any dates from it."""

from dataclasses import replace

import numpy as np

from gan.calendar import day_types, weekdays
from gan.data import Days, Draw, Floats
from gan.family import Fitted, Progress, Sampler, flatten, restore
from gan.loom import drift
from gan.loom.character import RESOLUTION, UNREST
from gan.loom.examples import Examples, choose_days
from gan.loom.frame import Setting, describe
from gan.loom.levels import BLUR
from gan.loom.mixture import clock
from gan.loom.survey import Survey, World, survey
from gan.loom.training import train
from gan.loom.weave import BATCH, Weaver, in_batches
from gan.sampling import seeded, series_streams
from gan.table import Loom, Training


def fit(row: Loom, days: Days, training: Training, progress: Progress) -> Fitted:
    rng = seeded(training.seed)
    attributes = np.array(training.attributes or np.zeros(days.series.max() + 1), int)
    found = survey(days, training.country, attributes, rng)
    fitted = train(
        row.overridden(training), _examples(found, rng), clock(days.values.shape[1]), rng, progress
    )
    return replace(fitted, arrays=fitted.arrays | flatten(found.world))


def _examples(found: Survey, rng: np.random.Generator) -> Examples:
    frame, days = found.world.frame, found.days
    rows, aside = choose_days(len(days), days.values.shape[1], rng)
    setting = Setting._make(part[rows] for part in found.setting)
    own, scores, before = setting.characters, found.scores[rows], days.earlier(1, rows)
    level = scores.mean(axis=1) + BLUR * np.exp(own[:, UNREST]) * rng.standard_normal(len(rows))
    day = describe(setting, frame.expected(setting), level, frame.marks(own))
    half = np.exp(own[:, RESOLUTION, None]) / 2
    below, above = (frame.scores(days.values[rows] + shift, own) for shift in (-half, half))
    last = np.where(before >= 0, found.scores[before, -1], np.nan)
    return Examples.of(day, last, [below, scores, above], aside, rng)


def sampler(row: Loom, fitted: Fitted) -> Sampler:
    world, weaver = restore(World, fitted.arrays), Weaver(fitted)
    frame, levels, parts = world.frame, world.levels, len(drift.PARTS)

    def sample(draw: Draw) -> Floats:
        length, first = len(draw.dates), int(draw.dates[0].astype(int))
        kinds = weekdays(draw.dates, str(fitted.settings.get("country", "")))[:, None]
        season = frame.rhythm.season(draw.dates)[:, None]

        def batch(draw: Draw) -> Floats:
            attributes = np.zeros(BATCH, int) if draw.attributes is None else draw.attributes
            own = world.population.invent(draw.seed, draw.meters, attributes)
            scenarios, of_series = np.unique(draw.scenarios, return_inverse=True)
            shocks = [
                seeded(draw.seed, scenario, -2, first).standard_normal((length, parts))
                for scenario in scenarios
            ]
            weather = (
                np.float32(world.climate[0])
                * drift.run(world.climate[1:], np.array(shocks))[of_series].T
            )
            flags = np.eye(len(world.population.means), dtype=np.float32)[attributes]
            setting = Setting(own[None], flags, kinds, season, weather)
            streams, unrest = list(series_streams(draw)), np.exp(own[:, UNREST])
            noise = np.array(
                [stream.standard_normal((length, parts + 1), np.float32) for stream in streams]
            )
            expected, departures = (
                frame.expected(setting),
                drift.run(levels.memory, noise[..., 1:]).T,
            )
            level = levels.draw(expected.mean(axis=-1), unrest, day_types(kinds), departures)
            days = describe(
                setting, expected, level + BLUR * unrest * noise[..., 0].T, frame.marks(own)
            )
            scores = weaver.weave(days, np.full(BATCH, np.nan, np.float32), streams)
            return frame.readings(scores.reshape(BATCH, -1), own).reshape(scores.shape)

        return in_batches(draw, weaver.steps, batch)

    return sample
