"""What the weeks before an origin say about the days after it, in units that move with the market.

Measured from the recent level in units of the recent spread, a week of 2017 and one of 2026 look
alike, so all of history teaches one model, whatever inflation has done.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gan.calendar import DAY_TYPES, day_types
from gan.data import Bools, Days, Floats, Ints
from gan.market import standing_cap

WINDOW = 56
STIFFNESS = 3  # below zero, where producers pay to stay on, prices move so much less
BEND = 2.0  # spreads; beyond this, spikes are compressed
FAR = 7.0  # where a market without a cap or a floor ends: 33 spreads out


def _stretched(prices: Floats) -> Floats:
    return np.asarray(np.minimum(prices, STIFFNESS * prices))


def _compressed(spreads: Floats) -> Floats:
    return np.asarray(BEND * np.arcsinh(spreads / BEND))


def _mean(days: Floats, weights: Floats) -> Floats:
    """(origins, WINDOW, steps) to (origins, steps), by weights (origins, WINDOW)."""
    return np.asarray(np.einsum("ows,ow->os", days, weights / weights.sum(axis=1, keepdims=True)))


def _fading(known: Bools, half_life: float) -> Floats:
    age = np.arange(WINDOW)[::-1]
    return np.asarray(known * 0.5 ** (age / half_life) + 1e-12, np.float32)


@dataclass(frozen=True)
class Origins:
    """The windows that end at some days."""

    centre: Floats  # (origins, 1)
    spread: Floats  # (origins, 1)
    cap: Floats  # (origins,)
    days: Floats  # (origins, WINDOW, steps), scaled
    known: Bools  # (origins, WINDOW)
    weekdays: Ints  # (origins, WINDOW)

    @classmethod
    def of(cls, history: Days, weekdays: Ints, rows: Ints) -> Self:
        window = np.stack([history.earlier(age, rows) for age in range(WINDOW - 1, -1, -1)], axis=1)
        known = window >= 0
        window = np.where(known, window, rows[:, None])
        cap = standing_cap(real := history.values[window])
        prices = _stretched(real)
        weights = _fading(known, 14)
        centre = _mean(prices, weights).mean(axis=1, keepdims=True)
        spread = _mean(np.abs(prices - centre[..., None]), weights).mean(axis=1, keepdims=True)
        changes = np.abs(prices[:, 7:] - prices[:, :-7])
        weekly = _mean(changes, _fading(known, 10)[:, 7:]).mean(axis=1, keepdims=True)
        spread = np.sqrt(spread * weekly)  # of the daily swing, and of what a week changes
        spread = np.maximum(spread, 0.01 * np.abs(centre) + 1e-6)
        days = _compressed((prices - centre[..., None]) / spread[..., None])
        return cls(centre, spread, cap, days, known, weekdays[window])

    def __getitem__(self, rows: Ints) -> Self:
        return type(self)(*(part[rows] for part in vars(self).values()))

    def scores(self, prices: Floats) -> Floats:
        """(origins, any) into the network's space."""
        return _compressed((_stretched(prices) - self.centre) / self.spread).clip(-FAR, FAR)

    def prices(self, scores: Floats) -> Floats:
        stretched = self.centre + self.spread * BEND * np.sinh(scores.astype(float) / BEND)
        return np.asarray(np.maximum(stretched, stretched / STIFFNESS))

    def marks(self, floor: float, cap: Floats | float) -> Floats:
        return self.scores(
            np.column_stack(np.broadcast_arrays(floor, np.zeros(len(self.cap)), cap))
        )

    def _usual(self, weekday: Ints, half_life: float) -> Floats:
        """The mean of days of a type, leaning on all days where there are few."""
        alike = day_types(self.weekdays) == day_types(weekday)[:, None]
        return _mean(self.days, _fading(self.known, half_life) * (alike + 0.01))

    def _surprises(self) -> Floats:
        """(origins, WINDOW, steps): how each day differed from the usual one of its type."""
        count = len(self.days)
        usual = np.stack(
            [self._usual(np.full(count, 4 + kind), 20) for kind in range(DAY_TYPES)], axis=1
        )
        return np.asarray(self.days - usual[np.arange(count)[:, None], day_types(self.weekdays)])

    def guesses(self, weekday: Ints) -> Floats:
        """(origins, steps, guesses) for a later day: the usual one, then ways to correct it."""
        usual, surprises = self._usual(weekday, 20), self._surprises()
        same = _fading(self.known, 30) * (self.weekdays == weekday[:, None])
        corrections = [
            self._usual(weekday, 5) - usual,
            _mean(self.days, _fading(self.known, 20)) - usual,
            _mean(surprises, same + 0.05 * _fading(self.known, 30)),
            *(_mean(surprises, _fading(self.known, half_life)) for half_life in (0.3, 2, 6)),
            np.broadcast_to(
                surprises[:, -1, -surprises.shape[2] // 8 :].mean(axis=1, keepdims=True),
                usual.shape,
            ),
        ]
        return np.stack([usual, *corrections], axis=2)

    def unrest(self) -> Floats:
        """(origins, 3): the recent scatter of daily levels, of shapes, and from step to step."""
        surprises = self._surprises()
        weights = _fading(self.known, 14)
        levels = surprises.mean(axis=2, keepdims=True)
        parts = levels, surprises - levels, np.diff(surprises, axis=2)
        return np.column_stack([_mean(np.abs(part), weights).mean(axis=1) + 0.02 for part in parts])
