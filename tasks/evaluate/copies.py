"""Near-copies of training days, also when rescaled, offset or shifted by a step."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gan.data import Bools, Floats, Ints, varied
from tasks.evaluate.neighbours import nearest

# A real row's own space reaches to its third nearest neighbour, so one that four or more share
# has none. A row that comes within this share of that reach stands for it.
NEIGHBOURS = 3
NEAR_COPY = 0.35
EXACT_COPY = 0.02
SAME_SIZE = 0.1  # how far the mean size of a plain copy may differ, as a share
SHARED = 1e-3  # a reach below this, between unit vectors, is rounding


def shapes(days: Floats) -> Floats:
    """Each row without its level and size: centred, and of length one unless it is flat."""
    centred = days - days.mean(axis=1, keepdims=True, dtype=float)
    return np.asarray(
        centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-30), np.float32
    )


def closeness(gaps: Floats, rows: Ints, reference: Floats) -> Floats:
    """Express gaps to rows of the reference as shares of those rows' own reach."""
    distinct, places = np.unique(rows, return_inverse=True)
    reach = nearest(reference[distinct], reference, NEIGHBOURS + 1)[0][places]
    return np.where(reach > SHARED, gaps / reach.clip(SHARED), np.inf)


@dataclass(frozen=True)
class Originals:
    """Training days, ready to be searched. The first and last step are left for the shifts."""

    days: Floats
    shapes: Floats
    rows: Ints  # of the days that have a shape; flat ones are nobody's copy

    @classmethod
    def of(cls, days: Floats) -> Self:
        rows = np.flatnonzero(varied(days[:, 1:-1]))
        return cls(days, shapes(days[rows, 1:-1]), rows)

    def match(self, days: Floats) -> tuple[Floats, Ints]:
        """Return each day's closeness to the training day most like it, and that day's row."""
        if not len(self.rows):
            return np.full(len(days), np.inf), np.zeros(len(days), int)
        windows = np.concatenate([days[:, :-2], days[:, 1:-1], days[:, 2:]])
        gaps, rows = nearest(shapes(windows), self.shapes)
        gaps[~varied(windows)] = np.inf
        best = gaps.reshape(3, -1).argmin(axis=0) * len(days) + np.arange(len(days))
        return closeness(gaps[best], rows[best], self.shapes), self.rows[rows[best]]

    def copies(self, days: Floats) -> dict[str, Bools]:
        """Mark each kind of copy.

        Rescaled ones are counted apart because real fleets have them: where one supply is shared
        out among several meters, each is a rescaled copy of the others.
        """
        close, rows = self.match(days)
        ours, theirs = (np.abs(side).mean(axis=1) for side in (days, self.days[rows]))
        plain = np.abs(ours - theirs) <= SAME_SIZE * theirs
        return {
            "exact_copies": plain & (close < EXACT_COPY),
            "copies": plain & (close < NEAR_COPY),
            "rescaled_copies": close < NEAR_COPY,
        }
