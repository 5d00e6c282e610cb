"""What goes into a model, and what is asked of it."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Dates = NDArray[np.datetime64]


@dataclass(frozen=True)
class Days:
    """Whole local days, sorted by series and then by date. Dates may have gaps."""

    values: Floats  # (days, steps a day), float32, in the dataset's unit
    dates: Dates  # (days,), datetime64[D]
    series: Ints  # (days,), which meter; all zero for a single series

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Bools | Ints | slice) -> Self:
        return type(self)(self.values[rows], self.dates[rows], self.series[rows])

    @property
    def starts(self) -> Ints:
        """Each series' first row."""
        return run_starts(self.series)

    def earlier(self, lag: int, rows: Ints | slice = slice(None)) -> Ints:
        """The row of the same series `lag` days before each of `rows`, or -1 if there is none."""
        keys = (self.series.astype(np.int64) << 32) + self.dates.astype(np.int64)
        found = np.searchsorted(keys, keys[rows] - lag).clip(max=len(keys) - 1)
        return np.where(keys[found] == keys[rows] - lag, found, -1)


@dataclass(frozen=True)
class Draw:
    """A request for synthetic series, answered by an array (series, days, steps a day).

    A series depends on the seed, the dates and its own scenario and meter numbers, and never on
    which other series are asked for with it.
    """

    dates: Dates  # (days,), consecutive
    scenarios: Ints  # (series,)
    meters: Ints  # (series,)
    seed: int
    attributes: Ints | None = None  # (series,), for a model that was trained with them
    history: Days | None = None  # the real days before the dates, for a model of paths

    def __getitem__(self, series: slice) -> Self:
        attributes = None if self.attributes is None else self.attributes[series]
        return replace(
            self,
            scenarios=self.scenarios[series],
            meters=self.meters[series],
            attributes=attributes,
        )


def run_starts(labels: Ints) -> Ints:
    """Where each run of equal labels begins."""
    return np.flatnonzero(np.append(len(labels) > 0, labels[1:] != labels[:-1]))


def varied(days: Floats) -> Bools:
    """Mark the days whose values are not all equal."""
    return np.asarray((days != days[:, :1]).any(axis=1))


def sums_by(classes: Ints, rows: Floats, count: int = 0) -> Floats:
    """Sum the rows, which are numbers or vectors, of each class."""
    if rows.ndim == 1:
        return np.bincount(classes, rows, count).astype(float)
    return np.column_stack([sums_by(classes, column, count) for column in rows.T])


def means_by(classes: Ints, rows: Floats, count: int = 0) -> Floats:
    """Like `sums_by`; an empty class has the mean zero."""
    return np.asarray(
        (sums_by(classes, rows, count).T / np.bincount(classes, minlength=count).clip(1)).T
    )
