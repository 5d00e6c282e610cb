"""Fit loom to a dataset, and sample series of any dates from it."""

from dataclasses import replace

import numpy as np

from gan.calendar import day_types, weekdays
from gan.data import Days, Draw, Floats, Ints
from gan.family import Fitted, Progress, Sampler, flatten, restore
from gan.loom import drift
from gan.loom.character import RESOLUTION, UNREST
from gan.loom.examples import Examples, choose_days
from gan.loom.frame import Setting, describe
from gan.loom.levels import BLUR
from gan.loom.steps import Plan
from gan.loom.survey import Survey, World, survey
from gan.loom.weave import Weaver, in_batches
from gan.sampling import seeded, series_streams
from gan.table import Loom, Training

FEW_VALUES = 20_000  # beyond these, fewer hidden units need to drop out


def fit(row: Loom, days: Days, training: Training, progress: Progress) -> Fitted:
    from gan.loom.echo import fit_echo  # these are slow to import, and sampling does without
    from gan.loom.training import clock, train

    rng = seeded(training.seed)
    attributes = np.array(training.attributes or np.zeros(days.series.max() + 1), int)
    found = survey(days, training.country, attributes, rng)
    rows, aside = choose_days(len(found.days), days.values.shape[1], rng)
    plan = _plan(found, rows, rng)
    echo, echoes = fit_echo(found, rows, plan.expected)
    examples = Examples.of(plan, echoes, _last(found, rows), _values(found, rows), aside, rng)
    dropout = row.dropout * min(1, FEW_VALUES / len(examples.table)) ** 0.5
    row = replace(row.overridden(training), dropout=round(dropout, 3))
    fitted = train(row, examples, clock(examples.steps), rng, progress)
    return replace(fitted, arrays=fitted.arrays | flatten(found.world) | {"echo": echo})


def _plan(found: Survey, rows: Ints, rng: np.random.Generator) -> Plan:
    frame, setting = found.world.frame, found.setting.of(rows)
    blur = BLUR * np.exp(setting.characters[:, UNREST]) * rng.standard_normal(len(rows))
    level = found.scores[rows].mean(axis=1) + blur
    return describe(setting, frame.expected(setting), level, frame.marks(setting.characters))


def _last(found: Survey, rows: Ints) -> Floats:
    """The value before each day, or NaN."""
    before = found.days.earlier(1, rows)
    return np.where(before >= 0, found.scores[before, -1], np.nan)


def _values(found: Survey, rows: Ints) -> list[Floats]:
    """A reading stands for all that its meter would round to it."""
    own = found.setting.characters[rows]
    readings = found.days.values[rows]
    half = np.exp(own[:, RESOLUTION, None]) / 2
    below, above = (found.world.frame.scores(readings + shift, own) for shift in (-half, half))
    return [below, found.scores[rows], above]


def sampler(row: Loom, fitted: Fitted) -> Sampler:
    world, weaver = restore(World, fitted.arrays), Weaver(fitted)
    frame, levels = world.frame, world.levels

    def sample(draw: Draw) -> Floats:
        kinds = weekdays(draw.dates, str(fitted.settings.get("country", "")))
        season = frame.rhythm.season(draw.dates)

        def batch(draw: Draw) -> Floats:
            attributes = 0 * draw.meters if draw.attributes is None else draw.attributes
            own = world.population.invent(draw.seed, draw.meters, attributes)
            flags = np.eye(len(world.population.means), dtype=np.float32)[attributes]
            setting = Setting(own[:, None], flags[:, None], kinds, season, _weather(world, draw))
            streams = list(series_streams(draw))
            unrest = np.exp(own[:, UNREST, None])
            blur, shocks = drift.shocks(streams, len(draw.dates))
            expected = frame.expected(setting)
            departures = drift.run(levels.memory, shocks)
            level = levels.draw(expected.mean(axis=-1), unrest, day_types(kinds), departures)
            plan = describe(
                setting, expected, level + BLUR * unrest * blur, frame.marks(own)[:, None]
            )
            scores = weaver.weave(plan, np.nan, streams)
            return frame.readings(scores.reshape(len(scores), -1), own).reshape(scores.shape)

        return in_batches(draw, weaver.steps, batch)

    return sample


def _weather(world: World, draw: Draw) -> Floats:
    """(series, days). The meters of a scenario share it."""
    scenarios, of_series = np.unique(draw.scenarios, return_inverse=True)
    first = int(draw.dates[0].astype(int))
    streams = [seeded(draw.seed, scenario, -2, first) for scenario in scenarios]
    spread = np.float32(world.climate[0])
    memory = world.climate[1:]
    return spread * drift.run(memory, drift.shocks(streams, len(draw.dates))[1])[of_series]
