"""The expected day at each lead, and how far the daily level strays from it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gan.data import Days, Floats, Ints
from gan.loom import drift
from gan.quantiles import look_up, normal_scores, quantile_table

LEADS = np.array([1, 2, 3, 5, 8, 15, 29, 57, 113, 225])  # where each band of leads starts
PRIOR = 15.0  # the weight, in days, of the belief that the usual day needs no correction
TYPICAL_UNREST = 0.4
# The errors that it learns from are of days that it was fitted to, and so a little too small.
CAUTION = 1.2


def _bands(leads: Ints) -> Ints:
    return np.searchsorted(LEADS, leads, side="right") - 1


def _robust_fit(inputs: Floats, targets: Floats, prior: float) -> Floats:
    """Ridge regression, reweighted so that spikes do not steer it."""
    weights = np.ones(len(targets))
    for _ in range(4):
        weighted = inputs.T * weights
        found = np.linalg.solve(
            weighted @ inputs + prior * np.eye(inputs.shape[1]), weighted @ targets
        )
        errors = np.abs(targets - inputs @ found)
        weights = 1 / np.maximum(errors / (errors.mean() + 1e-9), 1)
    return np.asarray(found)


def scatter(unrest: Floats) -> Floats:
    """Calm and wild spells last, but not in full."""
    return np.asarray(np.sqrt(unrest * TYPICAL_UNREST))


@dataclass(frozen=True)
class Forecast:
    coefficients: Floats  # (bands, 2, guesses): for the level and for the shape
    errors: Floats  # a quantile table for each band
    memory: Floats  # of the errors along a path, as a drift

    @classmethod
    def fit(
        cls, guesses: Floats, targets: Floats, unrest: Floats, leads: Ints, origins: Ints
    ) -> Self:
        """Each argument has a row for each pair of an origin and a lead, sorted in that order."""
        bands, coefficients = _bands(leads), []
        for band in range(bands.max() + 1):
            inputs = guesses[bands == band].astype(float)
            wanted = targets[bands == band] - inputs[..., 0]
            # A day is the target of several origins, and counts once.
            prior = PRIOR * len(np.unique(leads[bands == band])) * unrest.mean() ** 2
            level, shape = _parts(inputs)
            by_level = _robust_fit(level[:, 0], wanted.mean(axis=1), prior)
            by_shape = _robust_fit(
                shape.reshape(wanted.size, -1), _parts(wanted)[1].ravel(), prior * wanted.shape[1]
            )
            coefficients.append([by_level, by_shape])
        partial = cls(np.array(coefficients), np.empty(0), np.empty(0))
        errors = (targets - partial.expected(guesses, leads)).mean(axis=1) / scatter(unrest)
        tables, scores = [], np.empty(len(errors))
        for band in range(len(coefficients)):
            own = errors[bands == band]
            tables.append(CAUTION * quantile_table(own - np.median(own)))
            scores[bands == band] = normal_scores(own)
        memory = drift.fit(Days(scores, leads.astype("M8[D]"), origins))
        return cls(partial.coefficients, np.array(tables), memory)

    def _band(self, leads: Ints) -> Ints:
        return _bands(leads).clip(max=len(self.coefficients) - 1)

    def expected(self, guesses: Floats, leads: Ints) -> Floats:
        """(days, steps, guesses) to (days, steps)."""
        weights = self.coefficients[self._band(leads)][:, None]
        level, shape = _parts(guesses)
        return np.asarray(
            guesses[..., 0] + (level * weights[:, :, 0] + shape * weights[:, :, 1]).sum(axis=2)
        )

    def strays(self, shocks: Floats, unrest: Floats) -> Floats:
        """From normal shocks (paths, days, parts) to the levels' errors (paths, days)."""
        scores = drift.run(self.memory, shocks).T
        tables = self.errors[self._band(np.arange(len(scores)) + 1)]
        return np.asarray(scatter(unrest) * np.column_stack(list(map(look_up, tables, scores))))


def _parts(days: Floats) -> tuple[Floats, Floats]:
    level = days.mean(axis=1, keepdims=True)
    return level, days - level
