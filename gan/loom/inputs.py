"""What the network is told before each step. The same code reads real days and its own output.

Tensors have the batch as their last axis, and values are in the warped, standardised space.
"""

from typing import NamedTuple

import numpy as np
import tensorflow as tf

from gan.data import Floats

LAGS = 4
SMALL = 0.02  # changes below this are all alike to the logarithms


class Day(NamedTuple):
    """What is known of a day before it starts."""

    expected: tf.Tensor  # (steps, batch)
    level: tf.Tensor  # (1, batch): roughly what the day's mean will be
    facts: tf.Tensor  # (facts, batch)
    marks: tf.Tensor  # (marks, batch): the floor, zero, the cap, and any further anchors

    @classmethod
    def of(cls, expected: Floats, level: Floats, facts: list[Floats], marks: Floats) -> "Day":
        """From arrays (..., batch, width) that broadcast against `level` (..., batch)."""

        def full(part: Floats) -> Floats:
            return np.broadcast_to(part, (*level.shape, part.shape[-1])).swapaxes(-1, -2)

        parts = (
            full(expected),
            level[..., None, :],
            np.concatenate(list(map(full, facts)), -2),
            full(marks),
        )
        return cls(*(np.asarray(part, np.float32) for part in parts))


class Outlook(NamedTuple):
    """A day, digested once for all of its steps."""

    by_step: tf.Tensor  # (steps, 3, batch): the curve at today's level, as expected, and its ramp
    all_day: tf.Tensor  # (features, batch)
    marks: tf.Tensor


class SoFar(NamedTuple):
    """The day up to now."""

    lags: tf.Tensor  # (LAGS, batch), newest first
    blind: tf.Tensor  # 1 while no earlier value is known
    low: tf.Tensor
    high: tf.Tensor
    surprise: tf.Tensor  # summed
    recent: tf.Tensor  # the surprise of the last few hours
    roughness: tf.Tensor  # summed


def _size(change: tf.Tensor) -> tf.Tensor:
    return tf.math.log(1 + tf.abs(change) / SMALL)


def begin(day: Day, last: tf.Tensor) -> tuple[Outlook, SoFar]:
    """`last` is the value before midnight, or NaN. Nothing else carries over from earlier days:
    their levels would feed back and drift, and data with gaps has few of them.
    """
    level, blind = day.level[0], tf.math.is_nan(last)
    anomaly = level - tf.reduce_mean(day.expected, 0)
    curve = day.expected + anomaly
    by_step = tf.stack([curve, day.expected, curve - tf.roll(curve, 1, 0)], 1)
    outlook = Outlook(by_step, tf.concat([tf.stack([level, anomaly]), day.facts], 0), day.marks)
    last, nothing = tf.where(blind, curve[-1], last), tf.zeros_like(level)
    return outlook, SoFar(
        tf.stack([last] * LAGS), tf.cast(blind, tf.float32), last, last, nothing, nothing, nothing
    )


def read(outlook: Outlook, now: SoFar, step: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Return the features, and the anchors: values that the next one is often near or equal to."""
    ahead, steps, seen = outlook.by_step[step], outlook.by_step.shape[0], tf.cast(step, tf.float32)
    (curve, expected, ramp), (floor, zero, cap, *fixed) = (
        tf.unstack(ahead),
        tf.unstack(outlook.marks),
    )
    last, changes = now.lags[0], now.lags[:-1] - now.lags[1:]
    summary = [
        last,
        now.blind,
        now.low,
        now.high,
        _size(last - now.low),
        _size(last - zero),
        last - curve + ramp,
        now.surprise / (seen + 2),
        now.surprise / (1.25 * steps - seen),
        now.recent,
        now.roughness / (seen + 1),
    ]
    exact = [last, zero, floor, cap]
    near = [last, last, last + ramp, now.lags[1], now.low, curve, expected]
    anchors = tf.stack(exact + near + fixed)
    return tf.concat(
        [changes, _size(changes), tf.stack(summary), ahead, outlook.all_day], 0
    ), anchors


def advance(outlook: Outlook, now: SoFar, step: tf.Tensor, value: tf.Tensor) -> SoFar:
    surprise, first = value - outlook.by_step[step, 0], tf.equal(step, 0)
    return SoFar(
        tf.concat([value[None], tf.where(first, value, now.lags[:-1])], 0),
        0 * now.blind,
        tf.where(first, value, tf.minimum(now.low, value)),
        tf.where(first, value, tf.maximum(now.high, value)),
        now.surprise + surprise,
        now.recent + (surprise - now.recent) * (6 / outlook.by_step.shape[0]),
        tf.where(first, 0.0, now.roughness + _size(value - now.lags[0]) - 2),
    )
