"""What goes into a model, and what is asked of it."""

from dataclasses import dataclass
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
