"""Estimate directly all that need not be left to the network."""

from dataclasses import dataclass

import numpy as np

from gan.calendar import day_types, weekdays
from gan.data import Days, Floats, Ints, means_by, varied
from gan.loom import character, drift
from gan.loom.character import SENSITIVITY, UNREST
from gan.loom.frame import Frame, Setting
from gan.loom.levels import Levels
from gan.loom.population import Population
from gan.loom.rhythm import Rhythm
from gan.loom.warp import Warp, limits
from gan.table import TrainingError

SENSITIVITY_PRIOR = 0.003  # the variance of weather below which a meter counts as average
MOST_BEYOND = 0.25  # share of a day's values; a day with more beyond the limits is a stray


@dataclass(frozen=True)
class World:
    """What sampling needs besides the network."""

    frame: Frame
    levels: Levels
    population: Population
    climate: Floats  # the spread of a fleet's shared weather, then its drift's shares


@dataclass(frozen=True)
class Survey:
    world: World
    days: Days  # those that are learned from
    scores: Floats  # their values in the network's space
    setting: Setting  # with a row for each


def survey(days: Days, country: str | None, attributes: Ints, rng: np.random.Generator) -> Survey:
    """`attributes` has a number for each series."""
    alive = np.bincount(days.series, varied(days.values)) > 0
    days = days[alive[days.series]]
    if not len(days):
        raise TrainingError("no series has values that change")
    values = attributes.max() + 1
    days, attributes = _renumbered(days, attributes)
    size = character.sizes(days)
    relative = Days(days.values / size[days.series, None], days.dates, days.series)
    floor, cap = limits(relative)
    ordinary = ((relative.values < floor) | (relative.values > cap)).mean(axis=1) <= MOST_BEYOND
    ordinary[days.starts] |= np.add.reduceat(ordinary, days.starts) == 0  # each meter keeps a day
    days = days[ordinary]
    warp = Warp.fit(relative.values[ordinary], floor, cap)
    traits, scores = character.measure(days, size, warp)

    kinds = weekdays(days.dates, country)
    dates, first, of_day = np.unique(days.dates, return_index=True, return_inverse=True)
    common = means_by(of_day, scores)
    rhythm = Rhythm.fit(common, dates, kinds[first], meters=len(size))
    season = rhythm.season(dates)
    # On a date with few meters, their mean is mostly their own doing.
    shared = 1 - 1 / np.bincount(of_day)
    weather = (shared * (common - rhythm.week[kinds[first]] - season).mean(axis=1)).astype(
        np.float32
    )
    swing = (season + weather[:, None])[of_day]
    rest = scores - rhythm.week[kinds]
    traits[:, SENSITIVITY] = _sensitivity(days.series, swing.mean(axis=1), rest.mean(axis=1))
    shapes, weights = character.habits(
        rest - traits[days.series, SENSITIVITY, None] * swing, days.series, kinds
    )

    frame = Frame(warp, rhythm, shapes)
    characters = np.hstack([traits, weights]).astype(np.float32)
    flags = np.eye(values, dtype=np.float32)[attributes[days.series]]
    setting = Setting(characters[days.series], flags, kinds, season[of_day], weather[of_day])
    expected = frame.expected(setting).mean(axis=1)
    level = scores.mean(axis=1)
    unrest = np.sqrt(means_by(days.series, np.square(level - expected))) + 1e-3
    characters[:, UNREST] = np.log(unrest)
    setting.characters[:, UNREST] = characters[days.series, UNREST]
    levels = Levels.fit(
        Days(level, days.dates, days.series), expected, unrest[days.series], day_types(kinds), rng
    )
    climate = np.append(weather.std(), drift.fit(Days(weather, dates, np.zeros(len(dates), int))))
    return Survey(
        World(frame, levels, Population.fit(characters, attributes, values), climate),
        days,
        scores,
        setting,
    )


def _renumbered(days: Days, attributes: Ints) -> tuple[Days, Ints]:
    present, series = np.unique(days.series, return_inverse=True)
    return Days(days.values, days.dates, series), attributes[present]


def _sensitivity(series: Ints, swing: Floats, response: Floats) -> Floats:
    """How strongly each meter follows the fleet's season and weather; on average by 1."""
    if not series.any():
        return np.ones(1)
    together, power = (means_by(series, swing * other) for other in (response, swing))
    return (together + SENSITIVITY_PRIOR) / (power + SENSITIVITY_PRIOR)
