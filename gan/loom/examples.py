"""Real days, turned into examples of what follows what."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import tensorflow as tf

from gan.data import Bools, Floats, Ints
from gan.loom import inputs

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
        day: inputs.Day,
        last: Floats,
        values: list[Floats],
        aside: Bools,
        rng: np.random.Generator,
    ) -> Self:
        """`values` are three of (days, steps): each value's lower edge, itself, its upper edge."""
        below, scores, above = (np.asarray(part.T, np.float32) for part in values)
        floor, _, cap = day.marks[:3]
        below = np.where(below <= floor, -FAR, np.minimum(below, scores - LEAST_WIDTH)).clip(
            max=cap - LEAST_WIDTH
        )
        above = np.where(above >= cap, FAR, np.maximum(above, scores + LEAST_WIDTH)).clip(
            min=floor + LEAST_WIDTH
        )
        last = np.where(rng.random(len(last)) < FORGOTTEN, np.nan, last).astype(np.float32)
        outlook, now = inputs.begin(inputs.Day(*map(tf.constant, day)), tf.constant(last))
        blocks = []
        for step, value in enumerate(scores.clip(floor, cap)):
            features, anchors = inputs.read(outlook, now, tf.constant(step))
            edges = below[step], above[step], np.full_like(value, step)
            blocks.append(
                np.ascontiguousarray(np.vstack([features, anchors, *edges], dtype=np.float32).T)
            )
            now = inputs.advance(outlook, now, tf.constant(step), tf.constant(value))
        table, count = np.concatenate(blocks), len(features)
        sample = table[:: 1 + len(table) // 50_000, :count].astype(float)
        spread = sample.std(axis=0)
        # A feature that never varied was never learned, so it is silenced.
        scaling = np.array(
            [sample.mean(axis=0), (spread > 1e-5) / np.maximum(spread, 0.3)], np.float32
        )
        table[:, :count] -= scaling[0]
        table[:, :count] *= scaling[1]
        return cls(table, scaling, len(scores), np.tile(aside, len(scores)))
