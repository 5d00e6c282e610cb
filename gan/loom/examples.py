"""Real days, turned into examples of what follows what."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gan.data import Bools, Floats, Ints
from gan.loom.steps import CAP, FLOOR, LANES, LAST, Plan, new_walk, observe
from gan.loom.weave import lanes

MOST_ROWS = 1_000_000
VALIDATION_SHARE = 0.15
FORGOTTEN = 0.03  # share of days shown without their eve, as the first day of a series is
LEAST_WIDTH = 1e-4
FAR = 50.0


def choose_days(count: int, steps: int, rng: np.random.Generator) -> tuple[Ints, Bools]:
    """Return the days to show, and which are for validation. Few days are shown several times,
    each with another blur of its level.
    """
    rows = rng.permutation(count)[: MOST_ROWS // steps]
    aside = np.arange(len(rows)) < max(1, VALIDATION_SHARE * len(rows))
    times = int(np.clip(MOST_ROWS // (5 * len(rows) * steps), 1, 3))
    return np.tile(rows, times), np.tile(aside, times)


@dataclass(frozen=True)
class Examples:
    """A row for each step of each day: features, anchors, the edges of the value, the step."""

    table: Floats
    scaling: Floats  # (2, features): what was subtracted from them, and then the factor
    steps: int
    validation: Bools

    @classmethod
    def of(
        cls,
        plan: Plan,
        echoes: Floats,
        last: Floats,
        values: list[Floats],
        aside: Bools,
        rng: np.random.Generator,
    ) -> Self:
        """`values` are three of (days, steps): each value's lower edge, itself, its upper edge."""
        below, scores, above = (np.asarray(part, np.float32) for part in values)
        days, steps = scores.shape
        floor = plan.marks[:, FLOOR, None]
        cap = plan.marks[:, CAP, None]
        below = np.where(below <= floor, -FAR, np.minimum(below, scores - LEAST_WIDTH))
        above = np.where(above >= cap, FAR, np.maximum(above, scores + LEAST_WIDTH))
        last = np.where(rng.random(days) < FORGOTTEN, np.nan, last).astype(np.float32)

        plan = Plan._make(part[:, None] for part in plan)
        walk, scores = new_walk(plan), scores.clip(floor, cap)
        count = len(walk.told)
        seen = np.empty((steps, count + len(walk.anchors), LANES), np.float32)
        table = np.empty((days, steps, seen.shape[1] + 3), np.float32)
        for rows in lanes(days):
            walk.told[LAST], walk.echo[:] = last[rows], echoes[rows].T
            observe(walk, plan, rows, scores[rows].T.copy(), seen)
            table[rows, :, :-3] = seen.transpose(2, 0, 1)
        table[..., -3] = below.clip(max=cap - LEAST_WIDTH)
        table[..., -2] = above.clip(min=floor + LEAST_WIDTH)
        table[..., -1] = np.arange(steps)

        sample = table[:: 1 + scores.size // 50_000, :, :count].astype(float)
        centres = sample.mean(axis=(0, 1))
        spreads = sample.std(axis=(0, 1))
        # A feature that never varied was never learned, so it is silenced.
        scaling = np.array([centres, (spreads > 1e-5) / np.maximum(spreads, 0.3)], np.float32)
        table[..., :count] -= scaling[0]
        table[..., :count] *= scaling[1]
        return cls(table.reshape(scores.size, -1), scaling, steps, aside.repeat(steps))
