"""Generators: noise (latent, batch) to days (steps, batch) between 0 and 1."""

import math

import numpy as np
import tensorflow as tf

from gan import layers
from gan.network import Initialiser, Pass


def dense(run: Pass, noise: tf.Tensor) -> tf.Tensor:
    """The load paper's Table 2."""
    return _dense_head(run, _dense_trunk(run, noise))


def dense_deep(run: Pass, noise: tf.Tensor) -> tf.Tensor:
    """The load paper's Table 3."""
    x = layers.leaky_relu(layers.dense(run, "dense3", _dense_trunk(run, noise), 128))
    return _dense_head(run, x)


def convolutional(run: Pass, noise: tf.Tensor) -> tf.Tensor:
    """The load paper's Table 4, starting from a quarter of the day's steps."""
    x = layers.leaky_relu(layers.dense_sequence(run, "dense", noise, 64, run.network.steps // 4))
    x = layers.leaky_relu(layers.conv(run, "conv1", x, 64, upsample=2))
    x = layers.leaky_relu(layers.conv(run, "conv2", x, 32, upsample=2))
    return tf.sigmoid(layers.conv(run, "out", x, 1, start=_at_level(run))[0])


def _at_level(run: Pass) -> Initialiser:
    """The bias that starts a sigmoid at the data's mean, which in a fleet is far below 0.5."""
    level = min(max(run.network.level, 0.001), 0.999)
    return lambda rng, shape: np.full(shape, math.log(level / (1 - level)))


def _dense_head(run: Pass, x: tf.Tensor) -> tf.Tensor:
    return tf.sigmoid(layers.dense(run, "out", x, run.network.steps, start=_at_level(run)))


def _dense_trunk(run: Pass, x: tf.Tensor) -> tf.Tensor:
    for index, units in enumerate((128, 256), 1):
        x = layers.leaky_relu(layers.dense(run, f"dense{index}", x, units))
        x = layers.batch_norm(run, f"norm{index}", x)
    return x
