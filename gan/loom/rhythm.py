"""What the calendar alone says about a day: its weekday's shape and its season's."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.ndimage import gaussian_filter1d

from gan.calendar import DAY_TYPES, HOLIDAY, day_types
from gan.data import Dates, Floats, Ints, sums_by

YEAR_BINS = 73
SEASON_DAYS = 18  # the smoothing's standard deviation; no single date shows through it
# Each effect is shrunk as if so many ordinary days had been seen as well.
TYPE_PRIOR, WEEKDAY_PRIOR, SEASON_PRIOR = 4, 40, 5


def _year_place(dates: Dates) -> Floats:
    return np.asarray(dates.astype(np.int64) / 365.2425 % 1 * YEAR_BINS)


@dataclass(frozen=True)
class Rhythm:
    week: Floats  # (weekdays and holiday, steps)
    year: Floats  # (YEAR_BINS, steps)

    @classmethod
    def fit(cls, days: Floats, dates: Dates, weekdays: Ints, meters: int) -> Self:
        """`days` has a row for each date; for a fleet, the mean of its meters."""

        def effect(rest: Floats, classes: Ints, count: int, prior: float) -> Floats:
            return (
                sums_by(classes, rest, count)
                / (np.bincount(classes, minlength=count) + prior)[:, None]
            )

        every = np.arange(HOLIDAY + 1)
        week = np.tile(days.mean(axis=0), (len(every), 1))
        week += effect(days - week[weekdays], day_types(weekdays), DAY_TYPES, TYPE_PRIOR)[
            day_types(every)
        ]
        week += effect(days - week[weekdays], weekdays, len(every), WEEKDAY_PRIOR)
        # A fleet's mean hides each meter's absences, so a short record may be followed closely.
        reach = min(SEASON_DAYS, max(4, len(dates) / 8, SEASON_DAYS / meters**0.5))
        bins = _year_place(dates).round().astype(int) % YEAR_BINS
        width = reach * YEAR_BINS / 365
        totals = sums_by(
            bins, np.column_stack([days - week[weekdays], np.ones(len(days))]), YEAR_BINS
        )
        smooth = gaussian_filter1d(totals, width, axis=0, mode="wrap") * width * np.sqrt(2 * np.pi)
        year = smooth[:, :-1] / (smooth[:, -1:] + SEASON_PRIOR / meters**0.5)
        if meters > 1:
            # Smoothing flattens the season, and with it the fleet's peak; scale it back up.
            rest = (days - week[weekdays]).mean(axis=1)
            fitted = year[bins].mean(axis=1)
            year *= np.clip(rest @ fitted / (fitted @ fitted + 1e-9), 1, 1.5)
        return cls(week.astype(np.float32), year.astype(np.float32))

    def season(self, dates: Dates) -> Floats:
        """(dates, steps). It fades to nothing in a part of the year that was never seen."""
        part, place = np.modf(_year_place(dates)[:, None])
        before, after = (self.year[(place[:, 0].astype(int) + step) % YEAR_BINS] for step in (0, 1))
        return np.asarray(before + part * (after - before), np.float32)
