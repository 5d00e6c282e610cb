"""The network as it is trained: the likelihood of the next value under a mixture around the
anchors. `steps.weave` draws from the same mixture.
"""

from typing import NamedTuple

import numpy as np
import tensorflow as tf

from gan.family import Arrays
from gan.loom.steps import EXACT, LEAST_LOG_SCALE, MOST_LOG_SCALE

EXACT_SCALE = 1e-7
MATRICES = ("first", "second", "out")
Weights = dict[str, tf.Tensor]


class Mixture(NamedTuple):
    """Logistic components, each (anchors, batch)."""

    logits: tf.Tensor
    centres: tf.Tensor
    scales: tf.Tensor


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
    scales = tf.exp(tf.clip_by_value(spreads, LEAST_LOG_SCALE, MOST_LOG_SCALE))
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
