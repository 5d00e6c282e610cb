"""Self-attention over the steps of (channels, steps, batch)."""

import math
from collections.abc import Callable

import numpy as np
import tensorflow as tf

from gan import layers
from gan.data import Bools
from gan.network import Pass

Heads = Callable[[int], Bools]  # steps to who may look at whom: (heads, queries, keys)

CHANNELS = 4  # of the queries, the keys and the values, over all heads
HIDDEN = -1e9  # the logit of a pair that a head does not join


def every_pair(steps: int) -> Bools:
    return np.ones((1, steps, steps), bool)


def sparse_pairs(steps: int) -> Bools:
    """YLGAN's left-to-right and right-to-left patterns, each as a local and a strided head.

    A step sees the earlier ones of its block, or itself and the last of every block. The one after
    the other joins any two steps, which is the pattern's "full information".
    """
    size = math.ceil(math.sqrt(steps))
    query, key = np.indices((steps, steps))
    local = (query // size == key // size) & (key <= query)
    strided = (key % size == size - 1) | (key == steps - 1) | (key == query)
    return np.stack([local, strided, local[::-1, ::-1], strided[::-1, ::-1]])


def attend(run: Pass, name: str, x: tf.Tensor, heads: Heads) -> tf.Tensor:
    channels, steps, batch = x.shape
    pairs = heads(steps)
    projected = layers.linear(run, f"{name}.in", x, 3 * CHANNELS)
    query, key, value = tf.unstack(tf.reshape(projected, (3, -1, len(pairs), steps, batch)))
    # As broadcasts, since a day's matrices are too small for a batch of products to pay.
    logits = tf.reduce_sum(query[:, :, :, None] * key[:, :, None], axis=0)
    logits = logits / math.sqrt(query.shape[0]) + np.where(pairs, 0, HIDDEN)[..., None]
    odds = tf.exp(logits - tf.stop_gradient(tf.reduce_max(logits, axis=2, keepdims=True)))
    mixed = tf.reduce_sum(odds * value[:, :, None], axis=3) / tf.reduce_sum(odds, axis=2)
    return layers.linear(run, f"{name}.out", tf.reshape(mixed, (CHANNELS, steps, batch)), channels)


def gated(run: Pass, name: str, x: tf.Tensor, heads: Heads) -> tf.Tensor:
    """SAGAN's layer: attention is added through a learnt gate that starts shut."""
    return x + run.network.weight(f"{name}.gate", (1,), layers.zeros) * attend(run, name, x, heads)
