"""The monotone map between readings and the space in which the network works."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtr, ndtri

from gan.data import Days, Floats
from gan.scaling import CROWD, robust_bounds

KNOTS = 128
VALUES_PER_KNOT = 3  # at least
MOST_VALUES = 500_000
TAIL = 0.3  # how far past a robust bound values may go, as a share of its distance from the median


def limits(days: Days) -> tuple[float, float]:
    """A floor and a cap: exact where many readings share one, and else past the robust bounds."""
    lows, highs = robust_bounds(days.values, days.series)
    low = float(lows.min())
    high = float(highs.max())
    middle = float(np.median(days.values[::7]))
    floor, cap = (
        bound
        if np.count_nonzero(days.values == bound) >= CROWD
        else bound + TAIL * (bound - middle)
        for bound in (low, high)
    )
    least = days.values.min()
    # Outages fall towards zero, which is nobody's secret.
    return (0.0 if least >= 0 and not 0 <= floor <= least else floor), cap


@dataclass(frozen=True)
class Warp:
    """Halfway between normal scores, which spread out a crowded base load, and z-scores, which
    keep peaks far from it.
    """

    values: Floats
    scores: Floats

    @classmethod
    def fit(cls, days: Floats, floor: float, cap: float) -> Self:
        ranked = np.sort(days[:: 1 + days.size // MOST_VALUES].astype(float), axis=None)
        ranked = ranked[(ranked > floor) & (ranked < cap) & (ranked != 0)]
        if len(ranked) < KNOTS:
            return cls(np.array([floor, cap + (cap == floor)]), np.array([-1.0, 1.0]))
        reach = -ndtri(1 / len(ranked))
        blocks = (ndtr(np.linspace(-reach, reach, KNOTS)) * len(ranked) / VALUES_PER_KNOT).astype(
            int
        )
        edges = np.unique(blocks * VALUES_PER_KNOT)
        values = np.unique([floor, *(np.add.reduceat(ranked, edges)[:-1] / np.diff(edges)), cap])
        rank = (np.searchsorted(ranked, values) + np.searchsorted(ranked, values, "right") + 1) / 2
        linear = (values - ranked.mean()) / (ranked.std() or 1)
        return cls(values, (ndtri(rank / (len(ranked) + 1)) + 3 * np.arcsinh(linear / 3)) / 2)

    def forward(self, values: Floats) -> Floats:
        return np.asarray(np.interp(values, self.values, self.scores), np.float32)

    def inverse(self, scores: Floats) -> Floats:
        return np.asarray(np.interp(scores, self.scores, self.values), np.float32)
