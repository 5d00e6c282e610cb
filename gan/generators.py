"""Generators: noise (latent, batch) to days (steps, batch).

The load paper's end in a sigmoid, for days between 0 and 1. The price paper's are linear, for
normal scores, and have the same hidden layers at any step: finer intervals are output channels.
"""

import math
from dataclasses import replace

import numpy as np
import tensorflow as tf

from gan import attention, blocks, layers
from gan.blocks import HOURS, WIDTH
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


def transposed(run: Pass, noise: tf.Tensor) -> tf.Tensor:
    """DCGAN's: transposed convolutions with batch norm."""
    return _transposed(run, noise, None)


def attentive(run: Pass, noise: tf.Tensor) -> tf.Tensor:
    """SAGAN's: DCGAN's with spectral norm and self-attention."""
    return _transposed(replace(run, spectral=True), noise, attention.every_pair)


def locally_attentive(run: Pass, noise: tf.Tensor) -> tf.Tensor:
    """YLGAN's: SAGAN's with sparse attention."""
    return _transposed(replace(run, spectral=True), noise, attention.sparse_pairs)


def residual(run: Pass, noise: tf.Tensor) -> tf.Tensor:
    """BigGAN's: residual blocks with class-conditional batch norm."""
    return _big(replace(run, spectral=True), noise, blocks.residual_up)


def bottleneck(run: Pass, noise: tf.Tensor) -> tf.Tensor:
    """BigGAN-deep's: BigGAN's with bottleneck blocks."""
    return _big(replace(run, spectral=True), noise, blocks.bottleneck_up)


def transformer(run: Pass, noise: tf.Tensor) -> tf.Tensor:
    """TransGAN's: a transformer whose tokens each become four hours."""
    x = blocks.encoder(run, "encoder", _tokens(run, noise, HOURS // 4))
    return _linear_head(run, x)


def _tokens(run: Pass, noise: tf.Tensor, steps: int) -> tf.Tensor:
    return tf.reshape(layers.dense(run, "dense", noise, WIDTH * steps), (WIDTH, steps, -1))


def _transposed(run: Pass, noise: tf.Tensor, heads: attention.Heads | None) -> tf.Tensor:
    x = layers.leaky_relu(layers.batch_norm(run, "norm1", _tokens(run, noise, HOURS // 4)))
    if heads:
        x = attention.gated(run, "attention", x, heads)
    x = layers.transposed_conv(run, "conv", x, WIDTH)
    x = layers.leaky_relu(layers.batch_norm(run, "norm2", x))
    x = layers.transposed_conv(replace(run, spectral=False), "out", x, run.network.steps // HOURS)
    return layers.unfolded(x)


def _big(run: Pass, noise: tf.Tensor, block: blocks.Block) -> tf.Tensor:
    x = attention.gated(run, "attention", _tokens(run, noise, HOURS // 4), attention.every_pair)
    x = layers.batch_norm(run, "norm", block(run, "block", x))
    return _linear_head(run, layers.leaky_relu(x))


def _linear_head(run: Pass, x: tf.Tensor) -> tf.Tensor:
    """Without spectral norm, which would cap the spread of the output."""
    intervals = run.network.steps // x.shape[1]
    return layers.unfolded(layers.dense(replace(run, spectral=False), "out", x, intervals))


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
