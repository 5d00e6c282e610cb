"""Each day's mean level, which is drawn before the day and keeps a series from wandering off."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gan.calendar import DAY_TYPES
from gan.data import Days, Floats, Ints
from gan.loom import drift
from gan.quantiles import look_up, normal_scores, quantile_table

FEWEST_OF_A_TYPE = 15
# The network is told a level only to within this share of the levels' own scatter. Told exactly,
# it would settle the account with a jump at the end of the day.
BLUR = 0.2


@dataclass(frozen=True)
class Levels:
    """A level is the expected one plus a lasting departure, bent to spread as real levels do."""

    memory: Floats  # of the departures, as a drift
    departures: Floats  # a quantile table for each day type, in units of a meter's unrest
    bend: Floats  # two quantile tables: from, to

    @classmethod
    def fit(
        cls, levels: Days, expected: Floats, unrest: Floats, kinds: Ints, rng: np.random.Generator
    ) -> Self:
        """`levels.values` and the other arrays have a number for each day."""
        departures = (levels.values - expected) / unrest
        tables, scores = [], np.empty(len(levels))
        for kind in range(DAY_TYPES):
            own = departures[kinds == kind]
            tables.append(quantile_table(own if len(own) >= FEWEST_OF_A_TYPE else departures))
            scores[kinds == kind] = normal_scores(own) if len(own) else 0
        memory = drift.fit(Days(scores, levels.dates, levels.series))
        unbent = cls(memory, np.array(tables), np.array([[-1e3, 1e3]] * 2))
        rows = rng.integers(len(levels), size=50_000)
        made = unbent.draw(
            expected[rows], unrest[rows], kinds[rows], rng.standard_normal(len(rows))
        )
        return cls(
            memory,
            unbent.departures,
            np.array([quantile_table(made), quantile_table(levels.values)]),
        )

    def draw(self, expected: Floats, unrest: Floats, kinds: Ints, scores: Floats) -> Floats:
        """`scores` are the values of a drift with this memory."""
        departure = np.choose(kinds, [look_up(table, scores) for table in self.departures])
        return np.asarray(
            np.interp(expected + unrest * departure, self.bend[0], self.bend[1]), np.float32
        )
