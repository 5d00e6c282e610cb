"""The network, which gives the next value as a mixture around the anchors."""

from typing import NamedTuple

import numpy as np
import tensorflow as tf

from gan.data import Floats
from gan.family import Arrays

EXACT = 4  # the first anchors are hit exactly: a repeat, zero, the floor and the cap
EXACT_SCALE = 1e-7
HARMONICS = 4
STEP_WEIGHT = 2.0
MATRICES = ("first", "second", "out")
CUT = 0.0005  # of each tail
Weights = dict[str, tf.Tensor]


class Mixture(NamedTuple):
    """Logistic components, each (anchors, batch)."""

    logits: tf.Tensor
    centres: tf.Tensor
    scales: tf.Tensor


def clock(steps: int) -> Floats:
    """(steps, features): waves that neighbouring steps share, and a switch for each step."""
    angles = 2 * np.pi * np.arange(1, HARMONICS + 1)[:, None] * np.arange(steps) / steps
    return np.vstack([np.sin(angles), np.cos(angles), STEP_WEIGHT * np.eye(steps)]).T.astype(
        np.float32
    )


def initial(rng: np.random.Generator, inputs: int, width: int, anchors: int) -> Arrays:
    free = anchors - EXACT
    logits = np.where(np.arange(anchors) < EXACT, -3.0, 0.0)
    scales = np.append([-3.0, -2.0], np.full(free - 2, -1.5))
    weights = {
        "first": rng.normal(0, 0.5 * inputs**-0.5, (width, inputs)),
        "first_bias": np.zeros((width, 1)),
        "second": rng.normal(0, width**-0.5, (width, width)),
        "second_bias": np.zeros((width, 1)),
        "out": np.zeros((anchors + 2 * free, width)),
        "out_bias": np.concatenate([logits, np.zeros(free), scales])[:, None],
    }
    return {name: weight.astype(np.float32) for name, weight in weights.items()}


def _bend(x: tf.Tensor) -> tf.Tensor:
    """A smooth rectifier that needs no exponential."""
    return x * tf.clip_by_value(x / 4 + 0.5, 0, 1)


def predict(
    weights: Weights, inputs: tf.Tensor, anchors: tf.Tensor, keep: tf.Tensor | float = 1.0
) -> Mixture:
    hidden = _bend(weights["first"] @ inputs + weights["first_bias"])
    hidden = (hidden + _bend(weights["second"] @ hidden + weights["second_bias"])) * keep
    out = weights["out"] @ hidden + weights["out_bias"]
    count = anchors.shape[0]
    logits, shifts, spreads = tf.split(out, [count, count - EXACT, count - EXACT])
    exact = tf.zeros_like(anchors[:EXACT])
    scales = tf.exp(tf.clip_by_value(spreads, -7, 1))
    # A narrow component should stay near its anchor, so its shift is in its own scale's terms.
    shifts *= tf.sqrt(tf.stop_gradient(scales))
    return Mixture(
        logits, anchors + tf.concat([exact, shifts], 0), tf.concat([exact + EXACT_SCALE, scales], 0)
    )


def surprisal(mixture: Mixture, below: tf.Tensor, above: tf.Tensor) -> tf.Tensor:
    """Minus the log of the probability that the value lies between `below` and `above`."""
    low, high = ((edge - mixture.centres) / mixture.scales for edge in (below, above))
    # As a product, since a difference of two sigmoids would cancel to nothing.
    width = -tf.math.expm1(-tf.minimum((above - below) / mixture.scales, 30))
    masses = tf.sigmoid(high) * tf.sigmoid(-low) * width
    return -tf.math.log(tf.reduce_sum(tf.nn.softmax(mixture.logits, 0) * masses, 0) + 1e-12)


def draw(mixture: Mixture, uniform: tf.Tensor) -> tf.Tensor:
    """`uniform` is (2, batch): one number picks the component and the other the place in it."""
    odds = tf.unstack(tf.exp(mixture.logits - tf.reduce_max(mixture.logits, 0)))
    left = uniform[0] * tf.add_n(odds)
    centre, scale = mixture.centres[0], tf.zeros_like(left)
    for index in range(1, len(odds)):
        left -= odds[index - 1]
        centre = tf.where(left > 0, mixture.centres[index], centre)
        scale = tf.where(left > 0, mixture.scales[index] if index >= EXACT else 0.0, scale)
    place = uniform[1] * (1 - 2 * CUT) + CUT
    return centre + scale * tf.math.log(place / (1 - place))
