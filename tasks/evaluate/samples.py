"""Samples of days to compare, and the uncertainty that comes from their size."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from gan.data import Dates, Days, Floats, Ints
from gan.scaling import robust_bounds

MOST_DAYS = 2000  # in a sample
RESAMPLES = 100


class Estimate(NamedTuple):
    value: float
    error: float  # one standard deviation


Estimates = dict[str, Estimate]


@dataclass(frozen=True)
class Sample:
    """Some of a pool's days. The rest of the pool supplies the days that came before them."""

    pool: Days
    rows: Ints
    by_meter: bool  # whether the meter, and not the day, is the independent unit

    @classmethod
    def of(cls, days: Days, by_meter: bool) -> Self:
        return cls(days, np.arange(len(days)), by_meter)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, places: Ints | slice) -> Self:
        return type(self)(self.pool, self.rows[places], self.by_meter)

    @cached_property
    def values(self) -> Floats:
        return self.pool.values[self.rows]

    @property
    def dates(self) -> Dates:
        return self.pool.dates[self.rows]

    @property
    def series(self) -> Ints:
        return self.pool.series[self.rows]

    @cached_property
    def groups(self) -> Ints:
        """Each day's independent unit, numbered from zero."""
        return np.unique(self.series if self.by_meter else self.rows, return_inverse=True)[1]

    @property
    def units(self) -> int:
        return int(self.groups.max()) + 1

    @cached_property
    def week_before(self) -> Floats:
        """(days, 7, steps), oldest first, with NaN for a day that the pool lacks."""
        rows = np.stack([self.pool.earlier(lag, self.rows) for lag in range(7, 0, -1)], axis=1)
        return np.where(rows[..., None] >= 0, self.pool.values[rows], np.nan)

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        """Each interval's robust bounds. The rows must be in the pool's order."""
        return robust_bounds(self.values, self.series)

    def clipped(self, low: Floats, high: Floats) -> Self:
        pool = Days(self.pool.values.clip(low, high), self.pool.dates, self.pool.series)
        return type(self)(pool, self.rows, self.by_meter)

    def of_units(self, units: Ints) -> Self:
        return self[np.flatnonzero(np.isin(self.groups, units))]

    def draw(
        self, rng: np.random.Generator, days: int = MOST_DAYS, meters: int | None = None
    ) -> Self:
        """At most so many days in random order, from at most so many meters of a fleet."""
        part = self
        if self.by_meter and meters:
            part = self.of_units(rng.permutation(self.units)[:meters])
        return part[rng.choice(len(part), min(days, len(part)), replace=False)]


@dataclass(frozen=True)
class Real:
    """A dataset's real days, as the part that models learn from and the part they never see."""

    train: Sample
    held_out: Sample

    @classmethod
    def of(cls, train: Days, held_out: Days) -> Self:
        """Join the parts in one pool. They are a fleet split by meter if they share no series."""
        parts = zip(vars(train).values(), vars(held_out).values(), strict=True)
        joined = Days(*map(np.concatenate, parts))
        order = np.lexsort((joined.dates, joined.series))
        pool = joined[order]
        by_meter = len(held_out) > 0 and not np.isin(held_out.series, train.series).any()
        held = order >= len(train)
        return cls(*(Sample(pool, np.flatnonzero(rows), by_meter) for rows in (~held, held)))

    def like(self, synthetic: Days) -> Sample:
        return Sample.of(synthetic, self.train.by_meter)


def over_repeats(values: list[float]) -> Estimate:
    return Estimate(float(np.mean(values)), float(np.std(values)))


def bootstrap(groups: Ints, statistic: Callable[[Floats], float]) -> Estimate:
    """Estimate a statistic of weighted rows, resampling whole groups for its error."""
    rng, count = np.random.default_rng(0), int(groups.max()) + 1
    weights = rng.exponential(size=(RESAMPLES, count))
    spread = np.std([statistic(weight[groups]) for weight in weights])
    return Estimate(statistic(np.ones(len(groups))), float(spread))


def area_under_curve(scores: Floats, positive: Floats) -> Callable[[Floats], float]:
    """Return the ROC AUC as a function of the rows' weights. Ties count half."""
    ranks = np.unique(scores, return_inverse=True)[1]

    def area(weights: Floats) -> float:
        ups, downs = (np.bincount(ranks, weights * side) for side in (positive, 1 - positive))
        return float(ups @ (downs.cumsum() - downs / 2) / (ups.sum() * downs.sum()))

    return area
